"""Usage: picture-seeds.py KIND FOLDER

Writes a few small, valid files for the fuzzer to start from.
"""

import subprocess
import sys
from pathlib import Path

from PIL import Image

BMP_OPTIONS: list[list[str]] = [
    ["-colors", "9", "-compress", "RLE", "-type", "Palette", "-depth", "8"],
    ["-colors", "99", "-compress", "RLE"],
    ["-monochrome"],
    ["-define", "bmp:subtype=RGB565"],
    ["-alpha", "set"],
    ["-define", "bmp:format=bmp2"],
]


def main(kind: str, folder: Path) -> None:
    if kind == "bmp":
        for number, options in enumerate(BMP_OPTIONS):
            picture = ["rose:", "-resize", "13x9", *options, f"bmp:{folder / str(number)}"]
            subprocess.run(["convert", *picture], check=True)
    else:
        frames = [Image.new("RGBA", (9, 7), (90 * n, 0, 0, 200)) for n in range(3)]
        frames[1].putpixel((2, 2), (1, 2, 3, 0))
        for disposal in range(3):
            frames[0].save(
                folder / str(disposal),
                format="PNG" if kind == "apng" else "GIF",
                save_all=True,
                append_images=frames[1:],
                disposal=disposal,
                blend=disposal % 2,
                loop=disposal,
            )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

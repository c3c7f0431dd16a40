"""The pinned Swift toolchain, and the architectures that it builds for."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# These make the types of 32-bit ARM what Linux expects, with files and times of 64 bits.
ARM32_TYPES = ("-fno-short-enums", "-D_FILE_OFFSET_BITS=64", "-D_TIME_BITS=64")


@dataclass(frozen=True)
class Architecture:
    linux_triple: str
    swift_triple: str
    c_flags: tuple[str, ...] = ()
    # This is true if only some processors of the architecture have NEON.
    has_neon_copy: bool = False


ARCHITECTURES = {
    "amd64": Architecture("x86_64-linux-gnu", "x86_64-unknown-linux-gnu"),
    "arm64": Architecture("aarch64-linux-gnu", "aarch64-none-none-elf"),
    "armhf": Architecture(
        "arm-linux-gnueabihf",
        "armv7-none-none-eabi",
        ("-march=armv7-a", "-mthumb", "-mfloat-abi=hard", "-mfpu=vfpv3-d16", *ARM32_TYPES),
        has_neon_copy=True,
    ),
    # Debian's armhf libraries need ARMv7, so this takes those of armel. With softfp, our code uses
    # the floating-point unit, but passes numbers in integer registers as those libraries expect.
    "armv6": Architecture(
        "arm-linux-gnueabi",
        "armv6-none-none-eabi",
        (
            *("-march=armv6", "-marm", "-mfloat-abi=softfp", "-mfpu=vfpv2", *ARM32_TYPES),
            # Linux allows this on ARMv6. Without it, the pixel loops would move single bytes.
            "-munaligned-access",
        ),
    ),
}


@dataclass(frozen=True)
class Toolchain:
    resources: Path

    @staticmethod
    def pinned() -> "Toolchain":
        """The toolchain on the path. Any other version than .swift-version ends the build."""
        info = json.loads(subprocess.check_output(["swiftc", "-print-target-info"]))
        wanted = Path(".swift-version").read_text().strip()
        if wanted not in re.findall(r"Swift version (\S+)", info["compilerVersion"]):
            sys.exit(
                f"A release needs Swift {wanted}, as .swift-version says, but swiftc is "
                f"{info['compilerVersion']}. `swift build` works with later ones too."
            )
        return Toolchain(Path(info["paths"]["runtimeResourcePath"]))

    def tool(self, name: str) -> Path:
        return self.resources.parents[1] / "bin" / name

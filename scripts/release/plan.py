"""A list of build steps, which ninja runs in parallel and only where something has changed."""

import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

Words = Sequence[str | Path]

# ninja starts the steps of an unlimited pool first. So the long chain of Swift modules never waits
# behind the many small files of the libraries, which take turns beside it.
HEAD = """\
builddir = {folder}
pool libraries
  depth = {depth}
rule run
  command = $line
  description = Building $out
"""


class Plan:
    def __init__(self, folder: Path, processors: int) -> None:
        self.file = folder / "build.ninja"
        self.text = HEAD.format(folder=folder, depth=max(1, processors - 1))

    def add(self, output: Path, inputs: Sequence[Path], *commands: Words, pool: str = "") -> Path:
        """Adds a step whose commands make `output` from `inputs`, and returns `output`."""
        line = " && ".join(shlex.join(map(str, command)) for command in commands)
        names = " ".join(str(path).replace(" ", "$ ") for path in inputs)
        self.text += f"build {output}: run {names}\n  line = {line.replace('$', '$$')}\n"
        # A Swift module that comes out the same is not written again, nor is what depends on it.
        self.text += f"  pool = {pool}\n  restat = 1\n"
        return output

    def run(self, goal: Path) -> int:
        """Builds `goal`, and returns ninja's exit status."""
        self.file.write_text(self.text)
        return subprocess.run(["ninja", "--quiet", "-f", self.file, goal], check=False).returncode

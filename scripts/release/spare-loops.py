"""Usage: spare-loops.py IN.ll OUT.ll

Marks the functions that Swift has optimised for speed, so that the linker moves none of their
instructions out into calls. Swift has no attribute for that. VectorTests notices if this fails.
"""

import sys
from pathlib import Path

with Path(sys.argv[1]).open() as source, Path(sys.argv[2]).open("w") as result:
    for line in source:
        if line.startswith("attributes #") and "target-cpu" in line and "minsize" not in line:
            line = line.replace("{", '{ "nooutline"', 1)
        result.write(line)

"""Usage: spare-loops.py IN.ll OUT.ll

Marks the functions that Swift has optimised for speed, so that the linker moves none of their
instructions out into calls. Swift has no attribute for that. VectorTests notices if this fails.

On x86, the smallest code copies each large value a byte at a time. So the types that every frame
and every line go through are compiled there to be small, but not as small as can be.
"""

import re
import sys
from pathlib import Path

# A mangled name starts with its module and its type, each after its length. AAC and 0A0C stand for
# a class that is called like its module, or like that name's first word.
BUSY_NAMES = (
    *("6System4Turn", "6System12RootFollower", "Si6System", "5Model6Screen", "5Input8Listener"),
    *("7Session10Supervisor", "14SessionMachine0A0C", "14SessionMachine12RendererLife"),
    *("8RendererAAC", "8Renderer9Presenter", "8Graphics6Canvas", "8Graphics4Rect"),
    *("7Display8Displays", "7Display4Card", "7Display9KMSOutput"),
    *("5SceneAAC", "5Scene8Timeline", "5Scene7Content", "5Scene5Block", "5Scene7Spinner"),
    *("5Scene9BeamStyle", "5Scene10BarElement", "5Scene10InkElement", "8Graphics6Damage"),
    *("8Graphics4Pill", "8Graphics9TextBlock", "5Scene12PercentLabel", "4Wire10SavedBoard"),
    *("7Formats7Decoder", "7Formats10ToolReader", "7Formats6Cursor", "5Input12StreamSource"),
)
BUSY_FUNCTION = re.compile(r'define .*@"\$e(' + "|".join(BUSY_NAMES) + ")")

# Each group of attributes gets a twin for those types, whose number is larger by this.
TWIN = 100_000

is_x86 = False
unseen = set(BUSY_NAMES)
with Path(sys.argv[1]).open() as source, Path(sys.argv[2]).open("w") as result:
    for line in source:
        if line.startswith("target triple"):
            is_x86 = "x86_64" in line
        elif group := re.match(r"attributes #(\d+) = {(.*target-cpu.*)", line):
            number, rest = int(group[1]), group[2]
            spared = '{ "nooutline"' + rest.replace("minsize", "")
            result.write(f"attributes #{TWIN + number} = {spared}\n")
            if "minsize" not in line:
                line = f"attributes #{number} = {spared}\n"
        elif is_x86 and (name := BUSY_FUNCTION.match(line)):
            unseen.discard(name[1])
            line = re.sub(r" #(\d+)", lambda old: f" #{TWIN + int(old[1])}", line, count=1)
        result.write(line)

if is_x86 and unseen and Path(sys.argv[1]).stem == "vitrine":
    sys.exit(f"spare-loops.py names types that are gone: {', '.join(sorted(unseen))}")

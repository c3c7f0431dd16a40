"""Usage: lint-declarations.py FOLDER...

Reports Swift lines that declare or assign several things at once, which swift format lets pass.
A true swap and the tuple that a function returns may be unpacked on one line.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

OPENING = "([{"
CLOSING = ")]}"
STRING_OR_COMMENT = re.compile(r'#"(.*?)"#|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|//.*')
# `(a, b) =` or `(a, b): (`, where the parentheses do not belong to a call.
TUPLE_TARGET = re.compile(r"(?<![\w)\]>?!.])(\([^(),:]+(?:,[^(),:]+)+\))\s*(=\s|:)")
# What may stand between `=` and a tuple that is written out.
BEFORE_TUPLE = re.compile(r"\s*(?:try[?!]? |[^\n?]+ \? )?\(")
DECLARATION = re.compile(r"^ *(?:[\w@()]+ )*?(?:let|var) \w+[: ]", re.MULTILINE)
NEXT_BINDING = re.compile(r",\s+\w+(?::| = )")
SEVERAL_NAMES = re.compile(
    r"\bcase \w+(?: = \w+)?(?:, \w+(?: = \w+)?)+(?= *(?:\}|$))|^ *(?:let|var) \w+, \w+[:,]",
    re.MULTILINE,
)
# The script checks itself against these lines before it checks any file.
KNOWN_OFFENCES = [
    "(a, b) = (1, 2)",
    "(a[i + 1], b.x!) = (1, 2)",
    "let (p, q) = flag ? (1, 2) : (3, 4)",
    "let (r, s) = try (f(), g())",
    "let a = 1, b = 2",
    "let a, b: Int",
    "case a, b",
    "case a = 1, b = 2",
]


def blank_out(source: str) -> str:
    """The source with strings and comments overwritten, so that only code can match."""

    def blank(match: re.Match[str]) -> str:
        return re.sub(r".", " " if match[0].startswith("//") else "_", match[0])

    return STRING_OR_COMMENT.sub(blank, source)


def outer_commas(code: str, start: int) -> tuple[list[int], int]:
    """The commas from `start` on that are in no further bracket, and where that list ends.

    It ends at a closing bracket, or at a line's end that follows no comma.
    """
    is_bracketed = code[start - 1] in OPENING
    commas = []
    depth = 0
    for index in range(start, len(code)):
        character = code[index]
        depth += (character in OPENING) - (character in CLOSING)
        ends_line = character == "\n" and code[index - 1] != "," and not is_bracketed
        if depth < 0 or (depth == 0 and ends_line):
            return commas, index
        if depth == 0 and character == ",":
            commas.append(index)
    return commas, len(code)


def items(text: str) -> list[str]:
    return sorted(item.strip() for item in text.strip("()").split(","))


def packed_tuples(code: str) -> Iterator[int]:
    for match in TUPLE_TARGET.finditer(code):
        if match[2] == ":":
            if code[: match.start()].endswith(("let ", "var ")):
                yield match.start()
            continue
        value = BEFORE_TUPLE.match(code, match.end())
        if not value:
            continue
        commas, end = outer_commas(code, value.end())
        is_swap = items(code[value.end() : end]) == items(match[1])
        if commas and not is_swap:
            yield match.start()


def packed_bindings(code: str) -> Iterator[int]:
    for match in DECLARATION.finditer(code):
        commas, _ = outer_commas(code, match.end())
        if any(NEXT_BINDING.match(code, comma) for comma in commas):
            yield match.start()


def offences(code: str) -> list[int]:
    names = (match.start() for match in SEVERAL_NAMES.finditer(code))
    return sorted([*packed_tuples(code), *packed_bindings(code), *names])


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for example in KNOWN_OFFENCES:
        if not offences(example):
            sys.exit(f"this script no longer finds: {example}")
    is_clean = True
    for name in sys.argv[1:]:
        for path in sorted(Path(name).rglob("*.swift")):
            code = blank_out(path.read_text())
            for offset in offences(code):
                line = code.count("\n", 0, offset) + 1
                print(f"{path}:{line}: write one declaration or assignment to a line")
                is_clean = False
    sys.exit(0 if is_clean else 1)


if __name__ == "__main__":
    main()

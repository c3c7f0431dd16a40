"""Usage: manuals.py VITRINE FOLDER

Writes the manual pages and the bash completion from what the program says about itself, so that
they cannot fall behind it.
"""

import re
import subprocess
import sys
from pathlib import Path


def ask(program: str, *arguments: str) -> str:
    return subprocess.run(
        [program, *arguments], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def sections(help_text: str) -> dict[str, list[str]]:
    """The lines under each heading of `--help`."""
    blocks = [block.splitlines() for block in help_text.split("\n\n")]
    return {block[0].rstrip(":"): [line.strip() for line in block[1:]] for block in blocks}


def columns(line: str) -> tuple[str, str]:
    """A usage, and its explanation."""
    match = re.fullmatch(r"(.+?)  +(.+)", line) or re.fullmatch(r"(.+? [A-Z.\]]+) ?(.+)", line)
    if not match:
        sys.exit(f"cannot read this line of --help: {line}")
    return match[1], match[2]


def roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = re.sub(r"[^\x00-\x7f]", lambda match: rf"\[u{ord(match[0]):04X}]", text)
    return r"\&" + re.sub(r"`(.*?)`", r"\\fB\1\\fR", text)


def entry(term: str, text: str) -> list[str]:
    return [".TP", rf"\fB{roff(term)}\fR", roff(text)]


def heading(name: str, section: int, summary: str, version: str) -> list[str]:
    title = f'.TH {name.upper()} {section} "" "{version}"'
    return [title, ".nh", ".ad l", ".SH NAME", rf"{name} \- {summary}"]


class Program:
    def __init__(self, path: str) -> None:
        self.path = path
        self.version = ask(path, "--version").strip()
        self.help = sections(ask(path, "--help"))
        self.usages = [columns(line) for line in self.help["Usage"]]
        self.commands = [usage.split()[1] for usage, _ in self.usages[1:]]
        # Plain `vitrine` has the empty name.
        self.options = {"": [columns(line) for line in self.help["Options"]]}
        for name in self.commands:
            lines = sections(ask(path, name, "--help"))["Options"]
            self.options[name] = [columns(line) for line in lines]

    def command_page(self) -> list[str]:
        page = heading("vitrine", 1, "show progress full-screen", self.version)
        page.append(".SH SYNOPSIS")
        for usage, purpose in self.usages:
            page += entry(usage, purpose)
        page.append(".SH OPTIONS")
        for option in dict.fromkeys(sum(self.options.values(), [])):
            users = [name or "plain vitrine" for name, own in self.options.items() if option in own]
            note = "" if len(users) == len(self.options) else f" For: {', '.join(users)}."
            page += entry(option[0], f"{option[1]}.{note}")
        for title, lines in self.help.items():
            if title not in ("Usage", "Options"):
                page.append(f".SH {title.upper()}")
                page += [part for line in lines for part in (roff(line), ".br")]
        return [
            *(*page, ".SH FILES"),
            *entry("/etc/vitrine/vitrine.conf", "The settings."),
            *entry("/run/vitrine/fifo", "The listener's FIFO. `VITRINE_FIFO` names another."),
            *(".SH SEE ALSO", r"\fBvitrine.conf\fR(5), and the guides in share/doc/vitrine."),
        ]

    def settings_page(self) -> list[str]:
        page = heading("vitrine.conf", 5, "settings and themes of vitrine", self.version)
        page += [
            ".SH DESCRIPTION",
            roff(
                "An INI file: `bar.color` is the key `color` under the heading `[bar]`. Later "
                "wins: the defaults, the theme, /etc/vitrine/vitrine.conf, "
                "`vitrine.section.key=value` on the kernel command line, flags. "
                "`vitrine check` names the file and line of a mistake."
            ),
            ".SH KEYS",
        ]
        reference = ask(self.path, "keys")
        for line in reference[reference.index("\n## ") :].splitlines():
            if line.startswith("## "):
                page.append(f".SS {roff(line[3:])}")
            elif line.startswith("| `"):
                key, default, meaning, takes = (cell.strip() for cell in line[1:-1].split("|", 3))
                initial = f" Default: {default}." if default else ""
                page += entry(key.strip("`"), f"{meaning} Takes {takes}.{initial}")
            elif line and not line.startswith("|"):
                page.append(roff(line))
        return [*page, ".SH SEE ALSO", r"\fBvitrine\fR(1)"]

    def completion(self) -> str:
        flags = {
            name: " ".join(re.findall(r"(?<!\S)-[\w-]+", " ".join(usage for usage, _ in own)))
            for name, own in self.options.items()
        }
        cases = [f"    {name}) flags='{flags[name]}' ;;" for name in self.commands]
        values = {
            "COMMANDS": " ".join(self.commands),
            "FLAGS": flags[""],
            "STYLES": " ".join(self.help["Styles"]),
            "FORMATS": " ".join(self.help["Formats"]),
            "THEMES": " ".join(sorted(path.stem for path in Path("config/themes").glob("*.conf"))),
        }
        text = Path("deploy/completion.bash").read_text()
        for name, value in values.items():
            text = text.replace(f"@{name}@", value)
        return text.replace("    # @CASES@", "\n".join(cases))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, folder = Program(sys.argv[1]), Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "completion.bash").write_text(program.completion())
    (folder / "vitrine.conf.5").write_text("\n".join(program.settings_page()) + "\n")
    (folder / "vitrine.1").write_text("\n".join(program.command_page()) + "\n")


if __name__ == "__main__":
    main()

"""Usage: manuals.py VITRINE FOLDER

Writes the manual pages and the bash completion from what the program says about itself, so that
they cannot fall behind it.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


def ask(program: str, *arguments: str) -> str:
    return subprocess.run(
        [program, *arguments], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def sections(help_text: str) -> dict[str, list[str]]:
    """The lines under each heading of `vitrine help all`."""
    blocks = [block.splitlines() for block in help_text.split("\n\n")]
    return {block[0].rstrip(":"): [line.strip() for line in block[1:]] for block in blocks}


def roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = re.sub(r"[^\x00-\x7f]", lambda match: rf"\[u{ord(match[0]):04X}]", text)
    return r"\&" + re.sub(r"`(.*?)`", r"\\fB\1\\fR", text)


def entry(term: str, text: str) -> list[str]:
    return [".TP", rf"\fB{roff(term)}\fR", roff(text)]


def heading(name: str, section: int, summary: str, version: str) -> list[str]:
    title = f'.TH {name.upper()} {section} "" "{version}"'
    return [title, ".nh", ".ad l", ".SH NAME", rf"{name} \- {summary}"]


class Row(NamedTuple):
    """A command or a flag. Plain `vitrine` is called `show` among the commands."""

    usage: str
    help: str
    commands: str


class Program:
    def __init__(self, path: str) -> None:
        self.path = path
        self.version = ask(path, "--version").strip()
        self.help = sections(ask(path, "help", "all"))
        rows = [line.split("\t") for line in ask(path, "help", "table").splitlines()]
        self.commands = [Row(*row[1:]) for row in rows if row[0] == "command"]
        self.flags = [Row(*row[1:]) for row in rows if row[0] == "flag"]

    def command_page(self) -> list[str]:
        page = heading("vitrine", 1, "show progress full-screen", self.version)
        page.append(".SH SYNOPSIS")
        for command in self.commands:
            page += entry(f"vitrine {command.usage}", command.help)
        page.append(".SH OPTIONS")
        for flag in self.flags:
            users = flag.commands.replace(" ", ", ").replace("show", "plain vitrine")
            is_for_all = len(flag.commands.split()) >= len(self.commands)
            page += entry(flag.usage, f"{flag.help}." + ("" if is_for_all else f" For: {users}."))
        for title, lines in self.help.items():
            if not title.startswith(("Usage", "Options")):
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
        def flags_of(command: str) -> str:
            usages = [flag.usage for flag in self.flags if command in flag.commands.split()]
            return " ".join(re.findall(r"(?<!\S)-[\w-]+", " ".join(usages)))

        names = [command.commands for command in self.commands if command.commands != "show"]
        cases = [f"    {name}) flags='{flags_of(name)}' ;;" for name in names]
        values = {
            "COMMANDS": " ".join(names),
            "FLAGS": flags_of("show"),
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

"""Usage: cross-build.py PACKAGE.json ARCH SYSROOT FOLDER

Builds FOLDER/shared, FOLDER/static and, with its symbols, FOLDER/static-symbols for one Debian
architecture. SwiftPM cannot do it: the toolchain has Embedded Swift for ARM only under bare-metal
triples. Their code is linked here against Linux's libraries. PACKAGE.json is the output of
`swift package dump-package`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

Target = dict[str, Any]


@dataclass(frozen=True)
class Architecture:
    linux_triple: str
    swift_triple: str
    c_flags: tuple[str, ...] = ()


ARCHITECTURES = {
    "amd64": Architecture("x86_64-linux-gnu", "x86_64-unknown-linux-gnu"),
    "arm64": Architecture("aarch64-linux-gnu", "aarch64-none-none-elf"),
    "armhf": Architecture(
        "arm-linux-gnueabihf",
        "armv7-none-none-eabi",
        (
            "-march=armv7-a",
            "-mthumb",
            "-mfloat-abi=hard",
            "-mfpu=vfpv3-d16",
            "-fno-short-enums",
            "-D_FILE_OFFSET_BITS=64",
            "-D_TIME_BITS=64",
        ),
    ),
}


def run(command: Sequence[str | Path], **environment: str) -> str:
    """The command's output. Its failure ends the build."""
    result = subprocess.run(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=False
    )
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed")
    return result.stdout


def targets_in_order(package: dict[str, Any]) -> list[Target]:
    """What the product is made of, each target after those that it uses."""
    targets = {target["name"]: target for target in package["targets"]}
    graph: dict[str, list[str]] = {}
    pending = list(package["products"][0]["targets"])
    while pending:
        name = pending.pop()
        graph[name] = [next(iter(use.values()))[0] for use in targets[name]["dependencies"]]
        pending += [use for use in graph[name] if use not in graph]
    return [targets[name] for name in TopologicalSorter(graph).static_order()]


def folder_of(target: Target) -> Path:
    return Path(target.get("path") or f"Sources/{target['name']}")


def sources(target: Target, suffix: str) -> list[Path]:
    return sorted(folder_of(target).rglob(f"*{suffix}"))


def settings(target: Target, kind: str) -> list[Any]:
    return [item["kind"][kind]["_0"] for item in target["settings"] if kind in item["kind"]]


class Build:
    def __init__(self, package: dict[str, Any], name: str, sysroot: Path, folder: Path) -> None:
        self.package = package
        self.targets = targets_in_order(package)
        self.architecture = ARCHITECTURES[name]
        self.sysroot = sysroot
        self.folder = folder
        paths = json.loads(run(["swiftc", "-print-target-info"]))["paths"]
        self.resources = Path(paths["runtimeResourcePath"])
        self.clang = [
            # The toolchain's own, since Debian's is too old for #embed.
            str(self.resources.parents[1] / "bin/clang"),
            f"--target={self.architecture.linux_triple}",
            f"--sysroot={sysroot}",
            *self.architecture.c_flags,
        ]

    def pkg_config(self, *options: str) -> list[str]:
        names = [target["pkgConfig"] for target in self.targets if target.get("pkgConfig")]
        return run(
            ["pkg-config", *options, *names],
            PKG_CONFIG_SYSROOT_DIR=str(self.sysroot),
            PKG_CONFIG_LIBDIR=f"{self.sysroot}/usr/lib/{self.architecture.linux_triple}/pkgconfig",
            PKG_CONFIG_PATH="",
        ).split()

    def module_map(self, target: Target) -> Path | None:
        if target["type"] == "system":
            return folder_of(target) / "module.modulemap"
        headers = (folder_of(target) / "include").resolve()
        if not headers.is_dir():
            return None
        path = self.folder / f"{target['name']}.modulemap"
        path.write_text(f'module {target["name"]} {{ umbrella "{headers}" export * }}\n')
        return path

    def importer_flags(self) -> list[str]:
        includes = self.sysroot / "usr/include"
        return [
            *self.architecture.c_flags,
            *("-D__linux__", f"--sysroot={self.sysroot}"),
            *("-idirafter", str(includes / self.architecture.linux_triple)),
            *("-idirafter", str(includes)),
            *self.pkg_config("--cflags"),
            *(f"-fmodule-map-file={path}" for path in map(self.module_map, self.targets) if path),
        ]

    def compile_swift(self) -> Path:
        """The libraries become modules only: the last target gets the code of all it uses."""
        importer_flags = self.importer_flags()
        targets = [target for target in self.targets if sources(target, ".swift")]
        program = self.folder / "program.o"
        for target in targets:
            name = target["name"]
            command: list[str | Path] = [
                *("swiftc", "-target", self.architecture.swift_triple, "-swift-version", "6"),
                *("-enable-experimental-feature", "Embedded", "-wmo", "-parse-as-library"),
                *("-module-name", name, "-package-name", self.package["name"], "-I", self.folder),
                *("-module-cache-path", self.folder / "cache", "-warnings-as-errors"),
                *("-sysroot", self.sysroot),
                *(flag for flags in settings(target, "unsafeFlags") for flag in flags),
            ]
            for flag in importer_flags + [f"-D{macro}" for macro in settings(target, "define")]:
                command += ["-Xcc", flag]
            for feature in settings(target, "enableUpcomingFeature"):
                command += ["-enable-upcoming-feature", feature]
            if target is targets[-1]:
                command += ["-c", "-o", program]
            else:
                command += ["-emit-module", "-o", self.folder / f"{name}.swiftmodule"]
            run(command + sources(target, ".swift"))
        return program

    def compile_c(self) -> list[Path]:
        objects = []
        for target in self.targets:
            flags = [
                *(f"-std={self.package['cLanguageStandard']}", "-O2", "-fPIE"),
                f"-I{folder_of(target)}/include",
                *(f"-D{macro}" for macro in settings(target, "define")),
            ]
            for source in sources(target, ".c"):
                objects.append(self.folder / f"{target['name']}-{source.stem}.o")
                run([*self.clang, *flags, "-c", source, "-o", objects[-1]])
        return objects

    def link(self, objects: list[Path]) -> None:
        tables = self.resources / "embedded" / self.architecture.swift_triple
        command: list[str | Path] = [
            *(*self.clang, "-fuse-ld=lld", *objects, tables / "libswiftUnicodeDataTables.a"),
            "-Wl,--gc-sections,--icf=all,--as-needed,--build-id,-z,relro,-z,now,-z,noexecstack",
            *("-O2", "-std=gnu2x", Path(__file__).with_name("string-retain.c")),
            "-Wl,--wrap=swift_bridgeObjectRetain,--wrap=swift_bridgeObjectRetain_n",
        ]
        libraries = [
            f"-l{name}"
            for path in filter(None, map(self.module_map, self.targets))
            for name in re.findall(r'link "(.+)"', path.read_text())
        ]
        run([*command, *libraries, "-pie", "-s", "-o", self.folder / "shared"])
        trim = Path(__file__).with_name("static-trim.c")
        command += [trim, *self.pkg_config("--static", "--cflags", "--libs")]
        run([*command, *libraries, "-static", "-o", self.folder / "static-symbols"])
        command += [f"-Wl,--script={trim.with_suffix('.ld')}"]
        run([*command, *libraries, "-static", "-s", "-o", self.folder / "static"])


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    manifest, name, sysroot, folder = sys.argv[1:]
    shutil.rmtree(folder, ignore_errors=True)
    Path(folder).mkdir(parents=True)
    package = json.loads(Path(manifest).read_text())
    build = Build(package, name, Path(sysroot).resolve(), Path(folder).resolve())
    build.link([build.compile_swift(), *build.compile_c()])


if __name__ == "__main__":
    main()

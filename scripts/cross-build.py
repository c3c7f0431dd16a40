"""Usage: cross-build.py PACKAGE.json ARCH SYSROOT FOLDER [PROBE.swift]

Builds FOLDER/shared, FOLDER/static and, with its symbols, FOLDER/static-symbols for one
architecture. SwiftPM cannot do it: the toolchain has Embedded Swift for ARM only under bare-metal
triples. Their code is linked here against Linux's libraries. PACKAGE.json is the output of
`swift package dump-package`.

With PROBE.swift, this builds only FOLDER/probe, and needs a finished build in FOLDER. The probe is
a test program that runs the pixel loops of that build.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

Target = dict[str, Any]

# These name the code that is compiled a second time with NEON, and the ways into that copy.
LOOPS = sorted(Path("Sources/Graphics/Loops").glob("*.swift"))
VECTOR_UNIT = Path("Sources/Graphics/VectorUnit.swift")
NEON_ENTRY = Path(__file__).with_name("neon-entry.swift")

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
        self.swift_targets = [target for target in self.targets if sources(target, ".swift")]
        self.architecture = ARCHITECTURES[name]
        self.sysroot = sysroot
        self.folder = folder
        paths = json.loads(run(["swiftc", "-print-target-info"]))["paths"]
        self.resources = Path(paths["runtimeResourcePath"])
        self.tools = self.resources.parents[1] / "bin"
        self.neon_copy = [folder / "neon.o"] if self.architecture.has_neon_copy else []
        self.clang = [
            # The toolchain's own, since Debian's is too old for #embed.
            str(self.tools / "clang"),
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

    @cached_property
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

    def swiftc(self, module: str, target: Target) -> list[str | Path]:
        """The start of a command that compiles a module with the settings of the target."""
        command: list[str | Path] = [
            *("swiftc", "-target", self.architecture.swift_triple, "-swift-version", "6"),
            *("-enable-experimental-feature", "Embedded", "-wmo", "-parse-as-library"),
            *("-module-name", module, "-package-name", self.package["name"], "-I", self.folder),
            *("-module-cache-path", self.folder / "cache", "-warnings-as-errors"),
            *("-sysroot", self.sysroot),
            *(flag for flags in settings(target, "unsafeFlags") for flag in flags),
        ]
        for flag in self.importer_flags + [f"-D{macro}" for macro in settings(target, "define")]:
            command += ["-Xcc", flag]
        for feature in settings(target, "enableUpcomingFeature"):
            command += ["-enable-upcoming-feature", feature]
        if self.architecture.has_neon_copy:
            command += ["-D", "HAS_NEON_COPY"]
        return command

    def compile_swift(self) -> Path:
        """The libraries become modules only: the last target gets the code of all it uses."""
        program = self.folder / "program.o"
        for target in self.swift_targets:
            name = target["name"]
            command = self.swiftc(name, target)
            if target is self.swift_targets[-1]:
                command += ["-c", "-o", program]
            else:
                command += ["-emit-module", "-o", self.folder / f"{name}.swiftmodule"]
            run(command + sources(target, ".swift"))
        return program

    def compile_neon_copy(self, copy: Path) -> None:
        # Only the last target has settings that generate code.
        command = self.swiftc("NEONLoops", self.swift_targets[-1])
        run([*command, "-Xcc", "-mfpu=neon", "-c", "-o", copy, *LOOPS, NEON_ENTRY])
        # Each object file has its own copies of the runtime and of the standard library's generic
        # functions, as weak symbols in groups, and the linker keeps only one of each. If it kept
        # one from here, the plain code would crash on a processor without NEON. So the groups are
        # dissolved, and all symbols but the ways in become local.
        entries = re.findall(r'@_cdecl\("(\w+)"\)', NEON_ENTRY.read_text())
        keeping = [f"--keep-global-symbol={name}" for name in entries]
        run([self.tools / "llvm-objcopy", "--remove-section=.group", *keeping, copy])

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

    def linker(self, objects: list[Path]) -> list[str | Path]:
        """The start of a command that links these objects, and the NEON copy if there is one."""
        tables = self.resources / "embedded" / self.architecture.swift_triple
        return [
            *(*self.clang, "-fuse-ld=lld", *objects, *self.neon_copy),
            tables / "libswiftUnicodeDataTables.a",
            "-Wl,--gc-sections,--icf=all,--as-needed,--build-id,-z,relro,-z,now,-z,noexecstack",
            *("-O2", "-std=gnu2x", Path(__file__).with_name("string-retain.c")),
            "-Wl,--wrap=swift_bridgeObjectRetain,--wrap=swift_bridgeObjectRetain_n",
        ]

    def link(self, objects: list[Path]) -> None:
        command = self.linker(objects)
        libraries = [
            f"-l{name}"
            for path in filter(None, map(self.module_map, self.targets))
            for name in re.findall(r'link "(.+)"', path.read_text())
        ]
        # Packed relocations make the file 50 kB smaller. glibc reads them from 2.36 on.
        packing = "-Wl,-z,pack-relative-relocs"
        run([*command, *libraries, packing, "-pie", "-s", "-o", self.folder / "shared"])
        trim = Path(__file__).with_name("static-trim.c")
        command += [trim, *self.pkg_config("--static", "--cflags", "--libs")]
        run([*command, *libraries, "-static", "-o", self.folder / "static-symbols"])
        command += [f"-Wl,--script={trim.with_suffix('.ld')}"]
        run([*command, *libraries, "-static", "-s", "-o", self.folder / "static"])

    def make_program(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        for copy in self.neon_copy:
            self.compile_neon_copy(copy)
        self.link([self.compile_swift(), *self.compile_c()])

    def make_probe(self, source: Path) -> None:
        code = self.folder / "probe.o"
        command = self.swiftc("Probe", self.swift_targets[-1])
        run([*command, "-c", "-o", code, *LOOPS, VECTOR_UNIT, source])
        run([*self.linker([code]), "-static", "-o", self.folder / "probe"])


def main() -> None:
    if len(sys.argv) not in (5, 6):
        sys.exit(__doc__)
    manifest, name, sysroot, folder, *probe = sys.argv[1:]
    package = json.loads(Path(manifest).read_text())
    build = Build(package, name, Path(sysroot).resolve(), Path(folder).resolve())
    if probe:
        build.make_probe(Path(probe[0]))
    else:
        build.make_program()


if __name__ == "__main__":
    main()

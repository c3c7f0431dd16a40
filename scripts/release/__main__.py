"""Usage: python3 scripts/release ARCH GOAL

Builds the static program for one architecture, in .build/cross/ARCH. The Makefile fetches what this
needs. GOAL is `programs`, which is vitrine and vitrine-import-theme, or one of two programs for
tests: `probe` runs the pixel loops of this build, and `counting` is vitrine with a count of its
allocations.

SwiftPM cannot do this work: the toolchain has Embedded Swift for ARM only under bare-metal triples.
Their code is linked here against Linux's libraries. Package.swift still says what the targets are.
"""

import fcntl
import json
import os
import re
import sys
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from libraries import ARCHIVES, HEADER_FOLDERS, add_libraries
from plan import Plan, Words
from toolchain import ARCHITECTURES, Toolchain

HERE = Path("scripts/release")
CROSS = Path(".build/cross")
GENERATED = Path(".build/generated")
IMPORTER = "vitrine-import-theme"
# scripts/order-functions makes this list, and says what it is for.
ORDER = HERE / "functions-of-send.txt"

# These stand in for parts of the libraries that the program does without.
LEFT_OUT = ("no-name-service.c", "no-scanning.c")

# These name the code that is compiled a second time with NEON, and the ways into that copy.
LOOPS = sorted(Path("Sources/Graphics/Loops").glob("*.swift"))
VECTOR_UNIT = Path("Sources/Graphics/VectorUnit.swift")
NEON_ENTRY = HERE / "neon-entry.swift"
PROBE = Path("Tests/Support/loops-probe.swift")
COUNTER = Path("Tests/Support/count-allocations.c")

SWIFT_FLAGS = (
    *("-swift-version", "6", "-warnings-as-errors", "-package-name", "vitrine"),
    *("-enable-upcoming-feature", "MemberImportVisibility"),
    *("-enable-experimental-feature", "Embedded", "-wmo", "-parse-as-library"),
    # Small, with unused functions dropped. The debug build still checks exclusive access.
    *("-Osize", "-Xfrontend", "-function-sections", "-enforce-exclusivity=unchecked"),
    *("-Xfrontend", "-mergeable-traps", "-Xcc", "-fomit-frame-pointer"),
)
# The linker makes the machine code of Swift and of the compiled libraries together. It then keeps
# one copy of equal functions, and of each sequence of instructions that comes up often. It must do
# that only once: with -machine-outliner-reruns, LLVM 21 loses return addresses on 32-bit ARM.
SHRINKING = (
    "-Wl,-mllvm,-enable-merge-functions,-mllvm,-enable-linkonceodr-outlining",
    "-Wl,-mllvm,-enable-machine-outliner=always",
    "-Wl,-mllvm,-inline-threshold=0,-mllvm,-arm-global-merge=0",
)


@dataclass(frozen=True)
class Target:
    name: str
    folder: Path
    uses: list[str]

    def files(self, suffix: str) -> list[Path]:
        return sorted(self.folder.rglob(f"*{suffix}"))


def program_targets(*programs: str) -> list[Target]:
    """What the programs are made of, each target after those that it uses."""
    described = json.loads((CROSS / "package.json").read_text())["targets"]
    targets = {
        item["name"]: Target(item["name"], Path(item["path"]), item.get("target_dependencies", []))
        for item in described
    }
    graph: dict[str, list[str]] = {}
    pending = list(programs)
    while pending:
        name = pending.pop()
        graph[name] = targets[name].uses
        pending += [use for use in graph[name] if use not in graph]
    return [targets[name] for name in TopologicalSorter(graph).static_order()]


class Build:
    def __init__(self, name: str) -> None:
        self.name = name
        self.architecture = ARCHITECTURES[name]
        self.toolchain = Toolchain.pinned()
        self.targets = program_targets("vitrine", IMPORTER)
        self.modules: dict[str, set[Path]] = {}
        self.sysroot = CROSS / f"sysroot-{name}"
        self.folder = CROSS / name
        self.plan = Plan(self.folder, len(os.sched_getaffinity(0)))
        # Any compilation may read these.
        self.headers = [self.sysroot / "ready", Path(".swift-version")]
        self.headers += [file for target in self.targets for file in target.files(".h")]
        self.headers += sorted(GENERATED.glob("*.*"))
        self.clang = [
            # The toolchain's own, since Debian's is too old for #embed.
            self.toolchain.tool("clang"),
            f"--target={self.architecture.linux_triple}",
            f"--sysroot={self.sysroot}",
            *self.architecture.c_flags,
        ]

    def swiftc(self, module: str) -> list[str | Path]:
        """The start of a command that compiles a module."""
        includes = self.sysroot.resolve() / "usr/include"
        triple = self.architecture.linux_triple
        importer_flags = [
            *self.architecture.c_flags,
            *("-D__linux__", "-D_GNU_SOURCE", f"--sysroot={self.sysroot.resolve()}"),
            *("-idirafter", includes / triple, "-idirafter", includes),
            *(f"-I{includes / name}" for name in HEADER_FOLDERS),
            f"-I{includes.parent}/lib/{triple}/dbus-1.0/include",
            *(f"-fmodule-map-file={file}" for t in self.targets for file in t.files(".modulemap")),
        ]
        return [
            *("swiftc", "-target", self.architecture.swift_triple, *SWIFT_FLAGS),
            *("-module-name", module, "-I", self.folder, "-sysroot", self.sysroot.resolve()),
            *("-module-cache-path", self.folder / "cache"),
            *(word for flag in importer_flags for word in ("-Xcc", flag)),
            *(["-D", "HAS_NEON_COPY"] if self.architecture.has_neon_copy else []),
        ]

    def add_swift(self, name: str) -> Path:
        """The libraries become modules only. The last target gets the code of all that it uses."""
        *libraries, last = [target for target in program_targets(name) if target.files(".swift")]

        def add_target(target: Target, output: Path, *mode: str) -> None:
            files = target.files(".swift")
            used = {module for use in target.uses for module in self.modules.get(use, ())}
            command = [*self.swiftc(target.name), *mode, "-o", output, *files]
            self.plan.add(output, [*files, *sorted(used), *self.headers], command)
            self.modules[target.name] = used | {output}

        for target in libraries:
            if target.name not in self.modules:
                add_target(target, self.folder / f"{target.name}.swiftmodule", "-emit-module")
        code, spared = self.folder / f"{name}.ll", self.folder / f"{name}-spared.ll"
        add_target(last, code, "-emit-ir", "-lto=llvm-full")
        program, script = self.folder / f"{name}.o", HERE / "spare-loops.py"
        # clang only replaces the bare-metal triple with Linux's, which the libraries have.
        flags = ["-flto", "-Wno-override-module", "-Xclang", "-disable-llvm-passes", "-Oz"]
        return self.plan.add(
            program,
            [code, script],
            ["python3", script, code, spared],
            [*self.clang, *flags, "-c", spared, "-o", program],
        )

    def add_neon_copy(self) -> Path:
        copy = self.folder / "neon.o"
        files = [*LOOPS, NEON_ENTRY]
        # Each object file has its own copies of the runtime and of the standard library's generic
        # functions, as weak symbols in groups, and the linker keeps only one of each. If it kept
        # one from here, the plain code would crash on a processor without NEON. So the groups are
        # dissolved, and all symbols but the ways in become local.
        entries = re.findall(r'@_cdecl\("(\w+)"\)', NEON_ENTRY.read_text())
        keeping = [f"--keep-global-symbol={name}" for name in entries]
        return self.plan.add(
            copy,
            [*files, *self.headers],
            [*self.swiftc("NEONLoops"), "-Xcc", "-mfpu=neon", "-c", "-o", copy, *files],
            [self.toolchain.tool("llvm-objcopy"), "--remove-section=.group", *keeping, copy],
        )

    def add_c(self, source: Path) -> Path:
        output = self.folder / f"{source.parent.name}-{source.stem}.o"
        flags = ["-std=gnu2x", "-O2", "-fdata-sections", f"-I{source.parent}/include"]
        embedded = sorted(Path("config").glob("*/*.conf"))
        command = [*self.clang, *flags, "-c", source, "-o", output]
        return self.plan.add(output, [source, *self.headers, *embedded], command)

    def add_link(self, name: str, objects: list[Path], flags: Words = ()) -> Path:
        output = self.folder / name
        tables = self.toolchain.resources / "embedded" / self.architecture.swift_triple
        command = [
            *(*self.clang, "-fuse-ld=lld", "-static", *objects),
            tables / "libswiftUnicodeDataTables.a",
            "-Wl,-O2,--gc-sections,--icf=all,--build-id,-z,relro,-z,now,-z,noexecstack",
            "-Wl,--wrap=swift_bridgeObjectRetain,--wrap=swift_bridgeObjectRetain_n",
            *(*flags, "-o", output),
        ]
        return self.plan.add(output, [*objects, HERE / "no-unwinding.ld", ORDER], command)

    def add_steps(self) -> None:
        common = [self.add_c(HERE / "string-retain.c")]
        if self.architecture.has_neon_copy:
            common.append(self.add_neon_copy())

        shared = [*common, *(self.add_c(HERE / name) for name in LEFT_OUT)]
        shared += add_libraries(
            self.plan, self.name, self.clang, self.sysroot, CROSS / "sources", self.folder
        )
        compiled = {file: self.add_c(file) for t in self.targets for file in t.files(".c")}

        def objects_of(name: str) -> list[Path]:
            own = [compiled[file] for t in program_targets(name) for file in t.files(".c")]
            return [self.add_swift(name), *own, *shared]

        objects = objects_of("vitrine")
        libraries = [f"-l{name}" for name in ARCHIVES]
        archives = [*SHRINKING, *libraries]
        layout = f"-Wl,--script={HERE}/no-unwinding.ld,-Map={self.folder}/map.txt"
        order = f"-Wl,--symbol-ordering-file={ORDER},--no-warn-symbol-ordering"
        symbols = self.add_link("symbols", objects, [layout, order, *archives])
        program = self.folder / "vitrine"
        strip = [self.toolchain.tool("llvm-objcopy"), "--strip-all", symbols, program]
        self.plan.add(program, [symbols], strip)
        # Devices need not carry this one, so it is linked quickly rather than small.
        importer = self.add_link(IMPORTER, objects_of(IMPORTER), ["-Wl,-s,--lto-O1", *libraries])
        goal = self.folder / "programs"
        self.plan.add(goal, [program, importer], ["touch", goal])

        counting = ["-Wl,--wrap=posix_memalign,--wrap=_exit", *archives]
        self.add_link("counting", [*objects, self.add_c(COUNTER)], counting)
        code, files = self.folder / "probe.o", [*LOOPS, VECTOR_UNIT, PROBE]
        command = [*self.swiftc("Probe"), "-c", "-o", code, *files]
        self.add_link("probe", [self.plan.add(code, [*files, *self.headers], command), *common])


def main() -> int:
    if len(sys.argv) != 3 or sys.argv[1] not in ARCHITECTURES:
        sys.exit(__doc__)
    build = Build(sys.argv[1])
    build.add_steps()
    build.folder.mkdir(parents=True, exist_ok=True)
    # `make release` and `make dist` may run side by side, and want the same file.
    with (build.folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return build.plan.run(build.folder / sys.argv[2])


if __name__ == "__main__":
    sys.exit(main())

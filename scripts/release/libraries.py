"""The C libraries of the program.

Those in ARCHIVES are Debian's static archives. The others are compiled from Debian's source
packages, because Debian has no archive of them, or because its archive would bring along much that
vitrine never calls. scripts/sysroot and scripts/library-sources fetch both kinds.
"""

from dataclasses import dataclass
from pathlib import Path

from plan import Plan, Words

ARCHIVES = ("pixman-1", "z", "gif", "qrcodegen", "fribidi", "dbus-1", "ffi", "m")
# The folders under /usr/include that pkg-config would name.
HEADER_FOLDERS = ("libdrm", "pixman-1", "qrcodegen", "freetype2", "harfbuzz", "fribidi", "dbus-1.0")

CONFIG = Path("scripts/release/config")
COMMON = ("-DNDEBUG", "-flto", "-fno-pic", "-ffunction-sections", "-w")
HARDENED = ("-fstack-protector-strong", "-D_FORTIFY_SOURCE=2")


@dataclass(frozen=True)
class Library:
    """`files` and `includes` start from the source package's folder, and `files` are patterns."""

    package: str
    files: str
    includes: str = ""
    flags: str = ""
    # Code that runs for each pixel of a picture is not made as small as the rest.
    level: str = "-Oz"
    # This is for the parts of a library that only some architectures have.
    architectures: str = "amd64 arm64 armhf armv6"


JPEG_DECODER = (
    "jaricom.c jcomapi.c jdapi*.c jdarith.c jdatasrc.c jdcoefct.c jdcolor.c jddctmgr.c jdhuff.c"
    " jdicc.c jdinput.c jdma*.c jdmerge.c jdphuff.c jdpostct.c jdsample.c jerror.c jidct*.c"
    " jmemmgr.c jmemnobs.c jquant?.c jutils.c"
)
JPEG_FOR_X86 = (
    "simd/x86_64/jsimd*.* simd/x86_64/jdcolor-* simd/x86_64/jdmerge-* simd/x86_64/jdsample-*"
    " simd/x86_64/jidct*"
)
JPEG_FOR_NEON = "simd/arm/jdcolor-* simd/arm/jdmerge-* simd/arm/jdsample-* simd/arm/jidct*"
PIXMAN = (
    "-D__always_inline__=__unused__ -fno-strict-aliasing -DPACKAGE -DTLS=__thread"
    " -DHAVE_BUILTIN_CLZ"
)
PIXMAN_NEON = PIXMAN + " -DUSE_ARM_NEON"

LIBRARIES = (
    Library(
        "harfbuzz",
        "src/harfbuzz.cc",
        flags="-DHB_TINY -DHB_CONFIG_OVERRIDE_H=<harfbuzz-options.h> -std=c++17"
        " -fno-exceptions -fno-rtti -fno-threadsafe-statics",
    ),
    Library(
        "freetype",
        "src/base/ftbase.c src/base/ftbitmap.c src/base/ftdebug.c src/base/ftinit.c src/base/ftmm.c"
        " src/base/ftsystem.c src/autofit/autofit.c src/cff/cff.c src/gzip/ftgzip.c"
        " src/psaux/psaux.c src/pshinter/pshinter.c src/psnames/psnames.c src/raster/raster.c"
        " src/sfnt/sfnt.c src/smooth/smooth.c src/truetype/truetype.c",
        "include",
        "-DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTIONS_H=<freetype-options.h>"
        " -DFT_CONFIG_MODULES_H=<freetype-modules.h>",
    ),
    Library(
        "lcms2", "src/*.c", "include", "-DCMS_NO_PTHREADS -DCMS_NO_HALF_SUPPORT -DHAVE_GMTIME_R"
    ),
    Library("lz4", "lib/lz4.c", "", "-DLZ4_FAST_DEC_LOOP=0", "-Os"),
    Library(
        "wayland",
        "src/connection.c src/wayland-client.c src/wayland-os.c src/wayland-util.c"
        " wayland-protocol.c",
        "src",
    ),
    Library(
        "libxkbcommon",
        "src/atom.c src/context*.c src/key*.c src/state.c src/text.c src/utf8.c src/utils.c"
        " src/compose/*.c src/xkbcomp/*.c",
        "include src",
        "-fno-strict-aliasing -include xkbcommon-options.h",
    ),
    Library(
        "libdrm",
        "xf86drm.c xf86drmHash.c xf86drmMode.c xf86drmRandom.c",
        "include/drm",
        "-D_GNU_SOURCE -DMAJOR_IN_SYSMACROS -DHAVE_VISIBILITY -DHAVE_OPEN_MEMSTREAM -DUDEV",
    ),
    Library(
        "libpng1.6", "png.c png[!t]*.c pngtrans.c arm/*.c", "", "-include png-options.h", "-Os"
    ),
    # pixman expands these loops many times over, for scaling and for formats that vitrine never
    # asks for. Where it has vector code, that does what vitrine does ask for. The linker takes all
    # other files from the archive.
    Library("pixman", "pixman/pixman-combine-float.c", "pixman", PIXMAN),
    Library("pixman", "pixman/pixman-fast-path.c", "pixman", PIXMAN, "-Oz", "amd64 armhf"),
    Library("pixman", "pixman/pixman-arm-neon.c", "pixman", PIXMAN_NEON, "-Oz", "armhf"),
    # vitrine calls next to nothing of these, and from their sources the linker can drop the rest.
    # It draws no conical gradient, which alone would bring in the large tables of `atan2`.
    Library(
        "pixman",
        "pixman/pixman-region16.c pixman/pixman-matrix.c pixman/pixman-access-accessors.c"
        " pixman/pixman-conical-gradient.c",
        "pixman",
        PIXMAN + " -include pixman-options.h",
    ),
    # This leaves out the code for ARMv6, which is of use only to the few ARMv7 without NEON.
    Library("pixman", "pixman/pixman-arm.c", "pixman", PIXMAN_NEON, "-Oz", "armhf"),
    # Only the decoder of libjpeg is used.
    Library("libjpeg-turbo", JPEG_DECODER, level="-Os"),
    Library("libjpeg-turbo", JPEG_FOR_X86, architectures="amd64"),
    Library("libjpeg-turbo", "simd/arm/aarch64/jsimd.c", "", "-DNEON_INTRINSICS", "-Oz", "arm64"),
    Library("libjpeg-turbo", "simd/arm/aarch32/jsimd.c", "", "-DNEON_INTRINSICS", "-Oz", "armhf"),
    Library("libjpeg-turbo", JPEG_FOR_NEON, "simd/arm", "-fno-lto", "-O2", "arm64"),
    Library("libjpeg-turbo", JPEG_FOR_NEON, "simd/arm", "-fno-lto -mfpu=neon", "-O2", "armhf"),
    Library("libjpeg-turbo", "jsimd_none.c", architectures="armv6"),
)


def add_libraries(
    plan: Plan, architecture: str, clang: Words, sysroot: Path, sources: Path, folder: Path
) -> list[Path]:
    """Adds the steps that compile LIBRARIES, and returns their object files."""
    objects = []
    settings = [sources / "ready", sysroot / "ready", Path(".swift-version")]
    settings += sorted(CONFIG.iterdir())
    for library in LIBRARIES:
        if architecture not in library.architectures.split():
            continue
        top = sources / library.package
        command = [*clang, library.level, *COMMON, *HARDENED, *library.flags.split()]
        command += [f"-I{top / name}" for name in [".", *library.includes.split()]]
        command += [f"-I{CONFIG}", "-c"]
        assembler = ["nasm", "-felf64", "-DELF", "-D__x86_64__", f"-I{top}/simd/nasm/"]
        for pattern in library.files.split():
            files = sorted(top.glob(pattern))
            if not files:
                raise SystemExit(f"Debian's source of {library.package} has no {pattern}")
            for file in files:
                output = folder / file.relative_to(sources).with_suffix(".o")
                start = [*assembler, f"-I{file.parent}/"] if file.suffix == ".asm" else command
                step = [*start, file, "-o", output]
                objects.append(plan.add(output, settings, step, pool="libraries"))
    return objects

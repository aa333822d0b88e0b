"""Static libraries of the dependencies, built from Debian's source packages.

Debian ships most of them only as shared libraries, and none for Windows.
"""

import functools
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import WORK, PackagingError, Toolchain, run, say, write_if_changed

SOURCE_PACKAGES = ("bullet", "cjson", "http-parser", "libuv1")
RECAST = "recastnavigation"
OPTIMISATION = ("-O3", "-DNDEBUG", "-ffp-contract=off", "-ffunction-sections", "-fdata-sections")


def private_apt(folder: Path) -> list[str]:
    """An apt-get that sees the source side of this machine's Debian mirrors, and changes nothing outside."""
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)",
                  "Origin: Debian", "Identifier: Packages")
    if not mirrors.strip():
        raise PackagingError("apt knows no Debian mirror; run apt-get update")
    # Of equal versions apt takes the first. Mirrors of the security archive do not all carry sources.
    ordered = sorted(set(mirrors.splitlines()), key=lambda mirror: ("security" in mirror, mirror))
    lines = "".join(f"deb-src {mirror}\n" for mirror in ordered)
    (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
    options = {"Dir::Etc::SourceList": write_if_changed(folder / "sources.list", lines),
               "Dir::Etc::SourceParts": "-", "Dir::State::Lists": folder / "lists", "Dir::Cache": folder}
    return ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in options.items())]


def fetch(names: list[str]) -> None:
    folder = WORK / "sources"
    missing = [name for name in names if not (folder / name).is_dir()]
    if missing:
        say(f"fetching the sources of {' '.join(missing)}")
        apt = private_apt(folder / "apt")
        run(*apt, "update")
        for name in missing:
            run(*apt, "source", "--only-source", name, cwd=folder / "apt")
            next(path for path in (folder / "apt").glob(f"{name}-*") if path.is_dir()).rename(folder / name)


def sources() -> Path:
    """The folder that holds each source package, unpacked and patched, under its name."""
    fetch([*SOURCE_PACKAGES])
    return WORK / "sources"


@functools.cache
def has_recast() -> bool:
    """Whether its source package could be had. Not every mirror carries it."""
    try:
        fetch([RECAST])
    except PackagingError:
        say(f"the mirror lacks the source package {RECAST}, so the archives go without navigation meshes: "
            "their characters head straight for a goal. The .deb has meshes all the same.")
        return False
    return True


def copy_headers(origin: Path, target: Path, pattern: str = "**/*.h") -> None:
    for header in origin.glob(pattern):
        copy = target / header.relative_to(origin)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(header, copy)


def compile_library(toolchain: Toolchain, prefix: Path, name: str, files: list[Path], *flags: str) -> None:
    def compile_one(file: Path) -> Path:
        output = prefix / f"{file.stem}.o"
        compiler = toolchain.compiler("gcc" if file.suffix == ".c" else "g++")
        run(*compiler, *OPTIMISATION, "-w", *flags, "-c", file, "-o", output)
        return output

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        run(toolchain.tool("ar"), "rcs", prefix / f"lib/lib{name}.a", *pool.map(compile_one, files))


def describe(prefix: Path, name: str, libraries: str, flags: str = "") -> None:
    write_if_changed(prefix / f"lib/pkgconfig/{name}.pc",
                     f"Name: {name}\nDescription: static\nVersion: 0\nLibs: -L{prefix}/lib {libraries}\n"
                     f"Cflags: -I{prefix}/include {flags}\n")


def build_bullet(toolchain: Toolchain, prefix: Path) -> None:
    source = sources() / "bullet/src"
    parts = [source / f"bt{part}All.cpp" for part in ("BulletCollision", "BulletDynamics", "LinearMath")]
    compile_library(toolchain, prefix, "bullet", parts, "-DBT_USE_DOUBLE_PRECISION", f"-I{source}")
    copy_headers(source, prefix / "include/bullet")
    decomposition = sources() / "bullet/Extras/HACD"
    compile_library(toolchain, prefix, "HACD-float64", sorted(decomposition.glob("*.cpp")))
    for pattern in ("*.h", "*.inl"):
        copy_headers(decomposition, prefix / "include/bullet/HACD", pattern)
    describe(prefix, "bullet-float64", "-lbullet", f"-DBT_USE_DOUBLE_PRECISION -I{prefix}/include/bullet")


def build_recast(toolchain: Toolchain, prefix: Path) -> None:
    source, headers = sources() / RECAST, prefix / "include" / RECAST
    for name in ("Recast", "Detour", "DetourCrowd"):
        copy_headers(source / name / "Include", headers)
        compile_library(toolchain, prefix, name, sorted(source.glob(f"{name}/Source/*.cpp")), f"-I{headers}")


def build_libuv(toolchain: Toolchain, prefix: Path) -> None:
    source, build = sources() / "libuv1", prefix / "libuv"
    compiler, *flags = toolchain.compiler("gcc")
    run("cmake", "-GNinja", "-S", source, "-B", build, "-DLIBUV_BUILD_TESTS=OFF", "-DBUILD_TESTING=OFF",
        f"-DCMAKE_SYSTEM_NAME={toolchain.system.title()}", f"-DCMAKE_C_COMPILER={compiler}",
        f"-DCMAKE_C_FLAGS={' '.join([*flags, *OPTIMISATION])}")
    run("ninja", "-C", build, "uv_a")
    shutil.copyfile(next(build.glob("libuv*.a")), prefix / "lib/libuv.a")
    copy_headers(source / "include", prefix / "include")
    windows = "-lpsapi -luser32 -ladvapi32 -liphlpapi -luserenv -lws2_32"
    describe(prefix, "libuv", "-luv " + (windows if toolchain.system == "windows" else "-pthread"))


def build_small_libraries(toolchain: Toolchain, prefix: Path) -> None:
    cjson, http = sources() / "cjson", sources() / "http-parser"
    compile_library(toolchain, prefix, "cjson", [cjson / "cJSON.c"], "-DCJSON_HIDE_SYMBOLS")
    copy_headers(cjson, prefix / "include/cjson", "cJSON.h")
    describe(prefix, "libcjson", "-lcjson", f"-DCJSON_HIDE_SYMBOLS -I{prefix}/include/cjson")
    compile_library(toolchain, prefix, "http_parser", [http / "http_parser.c"])
    copy_headers(http, prefix / "include", "http_parser.h")
    # Only the headers of msgpack-c are used, and they are the same for every target.
    copy_headers(Path("/usr/include"), prefix / "include", "msgpack/*.h")
    copy_headers(Path("/usr/include"), prefix / "include", "msgpack.h")


def build(toolchain: Toolchain) -> Path:
    """Returns a prefix with lib/, lib/pkgconfig/ and include/. Built again only if this file changes."""
    prefix = WORK / toolchain.name / "dependencies"
    finished = prefix / "finished"
    steps = [build_small_libraries, build_libuv, build_bullet, *([build_recast] if has_recast() else [])]
    recipe = Path(__file__).read_text() + " ".join(step.__name__ for step in steps)
    if not finished.exists() or finished.read_text() != recipe:
        sources()
        say(f"building the dependencies for {toolchain.name}")
        shutil.rmtree(prefix, ignore_errors=True)
        (prefix / "lib").mkdir(parents=True)
        for step in steps:
            step(toolchain, prefix)
        finished.write_text(recipe)
    return prefix

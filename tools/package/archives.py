"""The archives that unpack into a server's folder."""

import hashlib
import shutil
import tarfile
import zipfile
from pathlib import Path

import dependencies
from common import DIST, SOURCE, WORK, Toolchain, project_version, run

CHECKSUMS = "SHA256SUMS"
# Debian's statements cite these, which other systems lack.
CITED_TEXTS = {name: Path("/usr/share/common-licenses", name) for name in ("Apache-2.0", "GPL-3", "LGPL-2.1")}


def archive_name(toolchain: Toolchain) -> str:
    return f"a3d-{project_version()}-{toolchain.name}.{'zip' if toolchain.system == 'windows' else 'tar.gz'}"


def licences(toolchain: Toolchain) -> dict[str, Path]:
    """Of everything that is linked into the binaries, as Debian states them."""
    installed = {"msgpack-c": "libmsgpack-dev", "three.js": "libjs-three", "gcc-runtime": "gcc-12-base"}
    installed |= {"mingw-w64": "mingw-w64-common"} if toolchain.system == "windows" else {"glibc": "libc6"}
    built = [*dependencies.SOURCE_PACKAGES, *([dependencies.RECAST] if dependencies.has_recast() else [])]
    return {
        "a3d": SOURCE / "LICENSE",
        **{name: dependencies.sources() / name / "debian/copyright" for name in built},
        **{name: Path("/usr/share/doc", package, "copyright") for name, package in installed.items()},
    }


def lay_out(folder: Path, binaries: list[Path]) -> dict[str, Path]:
    """Does what ./dev install does, in an empty folder, and returns the files by their names in it."""
    shutil.rmtree(folder, ignore_errors=True)
    run("bash", "-ec", 'source tools/lib.sh; lay_out "$@"', "bash", folder, *binaries)
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


def examples() -> dict[str, Path]:
    """In a folder of their own, so that unpacking overwrites none of the owner's filterscripts."""
    return {f"a3d-examples/{path.name}": path for path in sorted(SOURCE.glob("client-pawn/examples/*.pwn"))}


def unowned(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    entry.mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry


def pack(toolchain: Toolchain, binaries: list[Path]) -> Path:
    """`binaries` is the component, then the programs."""
    archive = DIST / archive_name(toolchain)
    # Folders get no entries, so that unpacking leaves the owner and mode of the server's own as they are.
    files = lay_out(WORK / toolchain.name / "archive", binaries) | examples()
    files |= {f"a3d-licences/{name}.txt": file.resolve()
              for name, file in (licences(toolchain) | CITED_TEXTS).items()}
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
            for name, path in files.items():
                zipped.write(path, name)
    else:
        with tarfile.open(archive, "w:gz") as tar:
            for name, path in files.items():
                tar.add(path, name, filter=unowned)
    return archive


def write_checksums() -> None:
    """In the form that sha256sum --check reads."""
    files = sorted(path for path in DIST.iterdir() if path.name != CHECKSUMS)
    (DIST / CHECKSUMS).write_text("".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
                                          for path in files))

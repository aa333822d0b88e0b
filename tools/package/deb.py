"""The Debian package of the daemon and the client."""

import gzip
import hashlib
import re
import shutil
from email.utils import formatdate
from pathlib import Path

import archives
import manual
from common import DIST, HERE, LINUX_X86_64, SOURCE, WORK, project_version, run

CONFIGURATION = "etc/a3d/a3dd.json"
DOCUMENTS = "usr/share/doc/a3d"


def put(root: Path, name: str, content: bytes | str, mode: int = 0o644) -> None:
    data = content.encode() if isinstance(content, str) else content
    path = root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data, 9, mtime=0) if name.endswith(".gz") else data)
    path.chmod(mode)


def copy(root: Path, folder: str, files: list[Path], mode: int = 0o644) -> None:
    for file in files:
        put(root, f"{folder}/{file.name}", file.read_bytes(), mode)


def add_contents(root: Path, programs: list[Path]) -> None:
    units = SOURCE / "systemd"
    copy(root, "usr/bin", programs, 0o755)
    copy(root, "lib/systemd/system", [*units.glob("*.service"), *units.glob("*.socket")])
    copy(root, "usr/share/a3d", [SOURCE / "client-pawn/models.json"])
    put(root, CONFIGURATION, (units / "a3dd.json").read_bytes())
    put(root, "usr/lib/sysusers.d/a3d.conf", (units / "a3d.sysusers").read_bytes())
    for program in programs:
        put(root, f"usr/share/man/man1/{program.name}.1.gz", manual.page(program))
        put(root, f"usr/share/bash-completion/completions/{program.name}", manual.completion(program))


def add_manual(folder: Path) -> None:
    """With the examples and the other files that it links to, where its links lead."""
    shutil.copytree(SOURCE / "docs", folder / "manual")
    for page in (SOURCE / "docs").rglob("*.md"):
        for link in re.findall(r"\]\((\.\./[^)#]*)", page.read_text()):
            target = (page.parent / link).resolve()
            if not target.is_relative_to(SOURCE / "docs"):
                for file in filter(Path.is_file, [target, *target.glob("*")]):
                    put(folder, file.relative_to(SOURCE).as_posix(), file.read_bytes())


def add_documents(root: Path, maintainer: str) -> None:
    add_manual(root / DOCUMENTS)
    for name, file in archives.licences(LINUX_X86_64).items():
        put(root, f"{DOCUMENTS}/licences/{name}.txt", file.read_bytes())
    put(root, f"{DOCUMENTS}/copyright", (SOURCE / "LICENSE").read_text() + "\nThe terms of the libraries "
        "that are built into the programs are in licences/.\n")
    put(root, f"{DOCUMENTS}/changelog.gz", f"a3d ({project_version()}) unstable; urgency=medium\n\n"
        f"  * Release {project_version()}.\n\n -- {maintainer}  {formatdate(localtime=True)}\n")


def add_control(root: Path, control: str) -> None:
    files = sorted(path for path in root.rglob("*") if path.is_file())
    kilobytes = sum(path.stat().st_size // 1024 + 1 for path in files)
    sums = [f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.relative_to(root)}\n"
            for path in files if path != root / CONFIGURATION]
    put(root, "DEBIAN/md5sums", "".join(sums))
    put(root, "DEBIAN/control", control.format(version=project_version(), kilobytes=kilobytes))
    put(root, "DEBIAN/conffiles", f"/{CONFIGURATION}\n")
    copy(root, "DEBIAN", [HERE / "debian" / name for name in ("postinst", "prerm", "postrm")], 0o755)


def pack(programs: list[Path]) -> Path:
    root, package = WORK / "deb", DIST / f"a3d_{project_version()}_amd64.deb"
    shutil.rmtree(root, ignore_errors=True)
    control = (HERE / "debian/control").read_text()
    add_contents(root, programs)
    add_documents(root, control.partition("Maintainer: ")[2].splitlines()[0])
    add_control(root, control)
    run("chmod", "-R", "u=rwX,go=rX", root)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, package)
    return package

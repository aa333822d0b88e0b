"""What a release promises of its binaries. Each function returns the promises that a file breaks."""

import re
from pathlib import Path

from common import WINDOWS_X86, run
from old_glibc import OLDEST_GLIBC, version_number

ENTRY_POINT = "ComponentEntryPoint"
GLIBC_PARTS = {"libc.so.6", "libm.so.6", "libdl.so.2", "ld-linux.so.2", "ld-linux-x86-64.so.2"}
# What the packages that the .deb depends on bring.
DEBIAN_PARTS = GLIBC_PARTS | {"libstdc++.so.6", "libgcc_s.so.1", "libRecast.so.1", "libDetour.so.1",
                              "libDetourCrowd.so.1"}
WINDOWS_PARTS = {"advapi32", "bcrypt", "iphlpapi", "kernel32", "msvcrt", "psapi", "shell32", "user32",
                 "userenv", "winmm", "ws2_32"}


def needed_libraries(file: Path) -> set[str]:
    return set(re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "-W", "--dynamic", file)))


def exports_only_entry_point(exports: list[str]) -> list[str]:
    if exports == [ENTRY_POINT]:
        return []
    return [f"exports {' '.join(exports) or 'nothing'}, not just {ENTRY_POINT}"]


def linux_component(file: Path) -> list[str]:
    faults = [f"needs {name}" for name in sorted(needed_libraries(file) - GLIBC_PARTS)]
    if "TEXTREL" in run("readelf", "-W", "--dynamic", file):
        faults.append("has text relocations")
    wanted = run("nm", "--dynamic", "--undefined-only", file)
    faults += [f"needs {name} of glibc {version}"
               for name, version in re.findall(r"(\w+)@GLIBC_([\d.]+)", wanted)
               if version_number(version) > OLDEST_GLIBC]
    faults += [f"needs {name}, which no library offers" for name in re.findall(r" U (\w+)\n", wanted)]
    return faults + exports_only_entry_point(run("nm", "--dynamic", "--defined-only", "-j", file).split())


def linux_program(file: Path) -> list[str]:
    dynamic = needed_libraries(file) or "INTERP" in run("readelf", "-W", "--program-headers", file)
    return ["is not static"] if dynamic else []


def debian_program(file: Path) -> list[str]:
    return [f"needs {name}" for name in sorted(needed_libraries(file) - DEBIAN_PARTS)]


def windows_program(file: Path) -> list[str]:
    imported = re.findall(r"DLL Name: (\S+)\.\w+", run(WINDOWS_X86.tool("objdump"), "-p", file))
    return [f"needs {name}.dll" for name in imported if name.lower() not in WINDOWS_PARTS]


def windows_component(file: Path) -> list[str]:
    table = run(WINDOWS_X86.tool("objdump"), "-p", file).partition("[Ordinal/Name Pointer] Table")[2]
    return windows_program(file) + exports_only_entry_point(re.findall(r"\] (\S+)", table.split("\n\n")[0]))

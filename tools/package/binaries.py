"""Builds, strips and checks the binaries of a release."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

import checks
import dependencies
import old_glibc
from common import (LINUX_X86_64, SOURCE, WINDOWS_X86, WORK, PackagingError, Toolchain, run, say,
                    write_if_changed)

Check = Callable[[Path], list[str]]

# It has a folder of its own, and shares the dependencies.
DEBIAN = dataclasses.replace(LINUX_X86_64, name="debian")


def cross_file(toolchain: Toolchain, compile_flags: list[str], link_flags: list[str],
               prefix: Path | None, recast: bool = False) -> str:
    """With the `prefix` of the dependencies, the programs are built too."""
    lines = [
        "[binaries]",
        f"c = {toolchain.compiler('gcc')}",
        f"cpp = {toolchain.compiler('g++')}",
        *(f"{name} = '{toolchain.tool(name)}'" for name in ("ar", "strip")),
        "pkgconfig = 'pkg-config'",
        "[properties]",
        "needs_exe_wrapper = true",
        f"pkg_config_libdir = '{prefix}/lib/pkgconfig'" if prefix else "",
        "[built-in options]",
        *(f"{language}_args = {compile_flags}" for language in ("c", "cpp")),
        *(f"{language}_link_args = {[*link_flags, '-Wl,--gc-sections']}" for language in ("c", "cpp")),
        "[project options]",
        "tests = false",
        f"programs = {str(prefix is not None).lower()}",
        f"recast = '{'enabled' if recast else 'disabled'}'",
        "[host_machine]",
        f"system = '{toolchain.system}'",
        f"cpu_family = '{toolchain.cpu_family}'",
        f"cpu = '{toolchain.cpu_family}'",
        "endian = 'little'",
    ]
    return "\n".join(lines) + "\n"


def build(toolchain: Toolchain, name: str, settings: str, targets: dict[str, Check]) -> list[Path]:
    folder = WORK / toolchain.name / name
    file = folder.with_suffix(".ini")
    say(f"building the {name} for {toolchain.name}")
    # meson reads a cross file only when it sets a folder up.
    if not (folder / "build.ninja").exists() or file.read_text() != settings:
        run("rm", "-rf", folder)
        run("meson", "setup", folder, SOURCE, "--cross-file", write_if_changed(file, settings))
    run("ninja", "-C", folder, *targets)

    results = []
    for target, check in targets.items():
        results.append(WORK / toolchain.name / Path(target).name)
        run(toolchain.tool("strip"), "--strip-unneeded", "-o", results[-1], folder / target)
        if faults := check(results[-1]):
            raise PackagingError(f"{results[-1].name} for {toolchain.name} {'; '.join(faults)}")
    return results


def build_with_dependencies(toolchain: Toolchain, name: str, targets: dict[str, Check]) -> list[Path]:
    prefix = dependencies.build(toolchain)
    settings = cross_file(toolchain, [f"-isystem{prefix}/include"], ["-static", f"-L{prefix}/lib"], prefix,
                          dependencies.has_recast())
    return build(toolchain, name, settings, targets)


def linux_component(toolchain: Toolchain) -> Path:
    settings = cross_file(toolchain, *old_glibc.flags(toolchain, WORK / toolchain.name), None)
    return build(toolchain, "component", settings, {"client-component/a3d.so": checks.linux_component})[0]


def linux_programs() -> list[Path]:
    return build_with_dependencies(LINUX_X86_64, "programs", {
        "daemon/a3dd": checks.linux_program,
        "client-debug/a3dctl": checks.linux_program,
    })


def debian_programs() -> list[Path]:
    """Debian ships Recast only as a shared library, so a daemon that must have it is not static."""
    prefix = dependencies.build(LINUX_X86_64)
    settings = cross_file(LINUX_X86_64, [f"-isystem{prefix}/include"], [f"-L{prefix}/lib"], prefix, True)
    return build(DEBIAN, "programs", settings, {
        "daemon/a3dd": checks.debian_program,
        "client-debug/a3dctl": checks.debian_program,
    })


def windows_binaries() -> list[Path]:
    """The component, then the programs."""
    return build_with_dependencies(WINDOWS_X86, "binaries", {
        "client-component/a3d.dll": checks.windows_component,
        "daemon/a3dd.exe": checks.windows_program,
        "client-debug/a3dctl.exe": checks.windows_program,
    })

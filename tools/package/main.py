"""Makes the release archives and the Debian package in build/dist."""

import argparse
import functools
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import archives
import binaries
import deb
from common import DIST, LINUX_X86, LINUX_X86_64, SOURCE, WINDOWS_X86, PackagingError, Toolchain, say

linux_programs = functools.cache(binaries.linux_programs)


def linux_archive(toolchain: Toolchain) -> Path:
    """The programs are 64-bit in both. Being static, they ask that only of the kernel."""
    return archives.pack(toolchain, [binaries.linux_component(toolchain), *linux_programs()])


PRODUCTS: dict[str, Callable[[], Path]] = {
    LINUX_X86.name: lambda: linux_archive(LINUX_X86),
    LINUX_X86_64.name: lambda: linux_archive(LINUX_X86_64),
    WINDOWS_X86.name: lambda: archives.pack(WINDOWS_X86, binaries.windows_binaries()),
    "deb": lambda: deb.pack(binaries.debian_programs()),
}


def main() -> None:
    parser = argparse.ArgumentParser("./dev package", description=__doc__)
    parser.add_argument("products", nargs="*", metavar="PRODUCT", help=f"only these: {', '.join(PRODUCTS)}")
    chosen = parser.parse_args().products
    if unknown := set(chosen) - set(PRODUCTS):
        parser.error(f"no such product: {' '.join(sorted(unknown))}")
    if not chosen:
        shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir(parents=True, exist_ok=True)
    try:
        for name in chosen or PRODUCTS:
            say(f"made {PRODUCTS[name]().relative_to(SOURCE)}")
    except PackagingError as error:
        sys.exit(f"dev: {error}")
    finally:
        archives.write_checksums()


if __name__ == "__main__":
    main()

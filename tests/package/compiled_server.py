"""Builds and drives compiled_server.cpp, for Linux or for Windows under wine."""

import os
import re
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

from tap import SOURCE

HERE = Path(__file__).resolve().parent
MINGW = "i686-w64-mingw32-gcc-posix"
SETTING_TYPES = {int: 0, str: 1, float: 2, bool: 4}


def run(*command, **options):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert result.returncode == 0, f"{command[0]} failed:\n{result.stdout}"
    return result.stdout


class Linux:
    """32 bits, like the official server."""

    name, library, program = "posix", ".so", ""
    gcc, clang = ["gcc", "-m32", "-fPIC"], ["clang++", "-m32", "-fPIC"]
    link_flags = ["-Wl,-rpath,$ORIGIN", "-lstdc++"]

    def __init__(self, folder):
        self.folder, self.launcher, self.environment = folder, [], dict(os.environ)

    def close(self):
        pass

    def build_server(self):
        # Whatever the component asks for and capi_library.c lacks answers "no such entity".
        wanted = re.findall(r"F\(\w+, (\w+),", (SOURCE / "client-component/omp/capi.h").read_text())
        defined = (HERE / "capi_library.c").read_text()
        (self.folder / "capi_rest.inc").write_text("".join(f"GIVES({name}, 0)\n" for name in wanted
                                                           if name not in defined))
        capi = f"$CAPI{self.library}"
        run(*self.gcc, "-shared", "-I.", HERE / "capi_library.c", "-o", capi, cwd=self.folder)
        # Optimised, so that there is no frame pointer to mend a stack that the component left unbalanced.
        run(*self.clang, "-std=c++17", "-O2", "-fno-rtti", "-fno-exceptions", "-fno-sized-deallocation",
            "-c", HERE / "compiled_server.cpp", "-o", "server.o", cwd=self.folder)
        run(*self.gcc, HERE / "compiled_server_main.c", "server.o", "-L.", f"-l:{capi}", *self.link_flags,
            "-o", f"server{self.program}", cwd=self.folder)

    def build_probe(self):
        sources = [path for path in (SOURCE / "client-component/omp").glob("*.c")
                   if not path.name.startswith("symbols_") or self.name in path.name]
        sources += [SOURCE / name for name in ("tests/host/probe.c", "common/array.c", "common/error.c")]
        run(*self.gcc, "-shared", "-O2", "-D_GNU_SOURCE", '-DA3D_VERSION="1.2.3"', f"-I{SOURCE}", *sources,
            "-lm", "-o", self.folder / f"probe{self.library}")
        return f"probe{self.library}"


class Windows(Linux):
    name, library, program = "win32", ".dll", ".exe"
    gcc = [MINGW, "-static-libgcc"]
    clang = ["clang++", "--target=i686-pc-windows-msvc", "-ffreestanding", "-mno-stack-arg-probe"]
    link_flags = []

    def __init__(self, folder):
        if not shutil.which(MINGW) or not Path("/usr/lib/wine/wine").exists():
            raise unittest.SkipTest("it needs the packages g++-mingw-w64-i686-posix, wine and wine32:i386")
        super().__init__(folder)
        self.launcher = ["wine"]
        # Making a prefix takes long, so it is kept. Without those two libraries wine downloads nothing.
        self.environment |= {"WINEPREFIX": str(SOURCE / "build/wine"), "WINEARCH": "win32",
                             "WINEDEBUG": "-all",
                             "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d"}
        self.environment.pop("DISPLAY", None)

    def close(self):
        """Ends the processes of our own prefix."""
        subprocess.run(["wineserver", "--kill"], env=self.environment)


def cell(value):
    return struct.unpack("i", struct.pack("f", value))[0] if isinstance(value, float) else int(value)


class Server:
    def __init__(self, platform, component, settings):
        self.lines = []
        self.process = subprocess.Popen([*platform.launcher, f"./server{platform.program}", f"./{component}"],
                                        cwd=platform.folder, env=platform.environment, text=True,
                                        errors="replace", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for key, value in settings.items():
            number = 0 if isinstance(value, str) else float(value)
            self.ask("set", key, SETTING_TYPES[type(value)], number, value)
        assert self.ask("start"), "the server refused the component"

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.startswith("= "):
                return int(line[2:])
            self.lines.append(line.rstrip())
        raise AssertionError("\n".join([f"the server died during {words}", *self.lines]))

    def call(self, name, *arguments):
        """A reference is an address: 4 times the index of a cell."""
        return self.ask("call", name, len(arguments), *map(cell, arguments))

    def store(self, index, values):
        """Puts numbers or a string into the script's memory, and returns their address."""
        for offset, value in enumerate([*values.encode(), 0] if isinstance(values, str) else values):
            self.ask("poke", index + offset, cell(value))
        return 4 * index

    def floats(self, count):
        """From the start of the script's memory."""
        return [struct.unpack("f", struct.pack("i", self.ask("peek", index)))[0] for index in range(count)]

    def said(self, text):
        return any(line.startswith(text) for line in self.lines)

    def stop(self):
        assert self.ask("stop"), "the component left a handler behind"
        self.process.stdin.close()
        assert self.process.wait(60) == 0

    def close(self):
        """Kills it, if it still runs."""
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

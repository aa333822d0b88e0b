"""What can be said of a release without making one."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tap
from compiled_server import run

sys.path.insert(0, str(tap.SOURCE / "tools/package"))
import archives  # noqa: E402
import checks  # noqa: E402
import deb  # noqa: E402
import manual  # noqa: E402
import old_glibc  # noqa: E402
from common import LINUX_X86, LINUX_X86_64, WINDOWS_X86  # noqa: E402

ENTRY_POINT = "void *ComponentEntryPoint(void) { return 0; }\n"
USES_NEW_GLIBC = """
#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
long ComponentEntryPoint(const char *path, double number) {
    struct stat by_name, by_descriptor;
    int descriptor = open(path, O_RDONLY);
    if (stat(path, &by_name) || fstat(descriptor, &by_descriptor) || fcntl(descriptor, F_SETFD, FD_CLOEXEC))
        return -1;
    return by_name.st_size + by_descriptor.st_size + fcntl(descriptor, F_GETFD) + pow(number, number) +
           !dlsym(RTLD_DEFAULT, "puts");
}
"""
CALLER = """
#include <stdio.h>
long ComponentEntryPoint(const char *path, double number);
int main(void) { printf("%ld", ComponentEntryPoint("ten-bytes", 3)); }
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compile(self, source, *flags, output="library.so"):
        (self.folder / "source.c").write_text(source)
        run("gcc", "-D_GNU_SOURCE", "-D_FILE_OFFSET_BITS=64", "source.c", *flags, "-o", output,
            cwd=self.folder)
        return self.folder / output


class Configuring(InFolder):
    def test_dev_requires_recast_where_it_installs_the_packages(self):
        script = 'source "$0"; env() { echo "$@" >asked; }; ninja() { :; }; A3D_NO_INSTALL=$1 build asan'
        for no_install, feature in (("", "enabled"), ("1", "auto")):
            run("bash", "-c", script, tap.SOURCE / "tools/lib.sh", no_install, cwd=self.folder)
            self.assertIn(f"-Drecast={feature}", (self.folder / "asked").read_text().split())


class Checks(InFolder):
    def faults(self, source, *flags):
        return "; ".join(checks.linux_component(self.compile(source, "-shared", "-fPIC", *flags)))

    def test_each_broken_promise_is_found(self):
        self.assertEqual(self.faults(ENTRY_POINT), "")
        self.assertIn("exports ComponentEntryPoint other,", self.faults(ENTRY_POINT + "int other;"))
        self.assertIn("needs libuv.so.1", self.faults(ENTRY_POINT, "-Wl,--no-as-needed", "-luv"))
        self.assertIn("needs absent,",
                      self.faults("int absent(); int ComponentEntryPoint() { return absent(); }"))
        self.assertIn("text relocations",
                      self.faults("static int n; int *f() { return &n; }", "-m32", "-fno-PIC"))
        self.assertIn("needs dlsym of glibc 2.34", self.faults(USES_NEW_GLIBC, "-lm"))
        self.assertEqual(checks.linux_program(self.compile("int main() {}")), ["is not static"])
        self.assertEqual(checks.linux_program(self.compile("int main() {}", "-static")), [])
        self.assertEqual(checks.debian_program(self.compile("int main() {}")), [])
        linked = self.compile("int main() {}", "-Wl,--no-as-needed", "-lcjson")
        self.assertEqual(checks.debian_program(linked), ["needs libcjson.so.1"])

    def test_the_old_versions_of_glibc_functions_are_taken_and_work(self):
        (self.folder / "ten-bytes").write_text("0123456789")
        for toolchain in (LINUX_X86, LINUX_X86_64):
            compile_flags, link_flags = old_glibc.flags(toolchain, self.folder / toolchain.name)
            flags = [*toolchain.flags, *compile_flags, *link_flags, "-lm"]
            self.assertEqual(self.faults(USES_NEW_GLIBC, *flags), "")
            caller = self.compile(CALLER, *toolchain.flags, "./library.so", output="caller")
            self.assertEqual(run(caller, cwd=self.folder), str(10 + 10 + 1 + 27))


class Sampctl(InFolder):
    def test_each_pattern_matches_one_archive_and_one_file_in_it(self):
        package = json.loads((tap.SOURCE / "pawn.json").read_text())
        self.assertTrue((tap.SOURCE / package["include_path"] / "a3d.inc").is_file())
        targets = {"linux": (LINUX_X86, ["a3d.so", "a3dd", "a3dctl"]),
                   "windows": (WINDOWS_X86, ["a3d.dll", "a3dd.exe", "a3dctl.exe"])}
        self.assertEqual([resource["platform"] for resource in package["resources"]], list(targets))
        names = [archives.archive_name(toolchain) for toolchain in (LINUX_X86, LINUX_X86_64, WINDOWS_X86)]
        for resource in package["resources"]:
            toolchain, binaries = targets[resource["platform"]]
            self.assertEqual([name for name in names if re.search(resource["name"], name)],
                             [archives.archive_name(toolchain)])

            for name in binaries:
                (self.folder / name).touch()
            files = archives.lay_out(self.folder / toolchain.name, [self.folder / name for name in binaries])
            taken = [[name for name in files if re.search(pattern, name)]
                     for pattern in [*resource["plugins"], *resource["files"]]]
            wanted = [f"components/{binaries[0]}", *resource["files"].values()]
            self.assertEqual(taken, [[name] for name in wanted])
            self.assertNotIn("scriptfiles/3dandreas/models.json", files, "that file is the owner's")
            self.assertEqual(len(taken), sum(not name.endswith(".inc") for name in files))


class Manual(InFolder):
    def test_no_link_of_the_installed_manual_is_broken_that_works_in_the_source(self):
        deb.add_manual(self.folder)
        links = [(page, link) for page in (self.folder / "manual").rglob("*.md")
                 for link in re.findall(r"\]\((\.\./[^)#]*)", page.read_text())]
        self.assertTrue(any(link.endswith(".pwn") for _, link in links))
        for page, link in links:
            original = tap.SOURCE / "docs" / page.parent.relative_to(self.folder / "manual") / link
            self.assertEqual((page.parent / link).exists(), original.exists(), f"{page.name}: {link}")

    def complete(self, program, line):
        words = line.split(" ")
        script = f"""{manual.completion(program)}
            COMP_WORDS=("$@") COMP_CWORD={len(words) - 1}
            _{program.name}
            echo "${{COMPREPLY[@]}}" """
        return run("bash", "-c", script, "bash", *words).split()

    def test_completion(self):
        a3dd, a3dctl = Path(os.environ["A3DD"]), Path(os.environ["A3DCTL"])
        self.assertEqual(self.complete(a3dd, "a3dd --check"), ["--check-config"])
        self.assertEqual(self.complete(a3dd, "a3dd --config "), [])
        self.assertEqual(sorted(self.complete(a3dctl, "a3dctl --json re")),
                         ["record", "reload", "replay", "resume"])
        self.assertEqual(self.complete(a3dctl, "a3dctl map "), ["build", "info"])
        self.assertEqual(self.complete(a3dctl, "a3dctl map build --out"), ["--output"])

    def test_a_page_holds_every_word_of_the_help(self):
        for program in (Path(os.environ["A3DD"]), Path(os.environ["A3DCTL"])):
            plain = re.sub(r"\\f[BR]|\\&", "", manual.page(program))
            words = set(plain.replace(r"\-", "-").replace(r"\(aq", "'").replace(r"\e", "\\").split())
            for command, text in manual.help_texts(program):
                self.assertEqual(set(text.split()) - words, set(), command)


class Containers(InFolder):
    deploy = tap.SOURCE / "deploy"

    def test_the_compose_file_is_valid(self):
        if not shutil.which("docker-compose"):
            self.skipTest("docker-compose is not installed")
        services = run("docker-compose", "-f", self.deploy / "compose.yaml", "config", "--services")
        self.assertEqual(sorted(services.split()), ["daemon", "server-1", "server-2"])

    def test_the_daemon_takes_its_configuration_and_the_health_check_tells(self):
        def here(text):
            text = text.replace("/run/a3d", str(self.folder)).replace("/var/cache/a3d", str(self.folder))
            return text.replace("/usr/share/a3d", str(tap.SOURCE / "client-pawn"))

        (self.folder / "a3dd.json").write_text(here((self.deploy / "a3dd.json").read_text()))
        recipe = (self.deploy / "Containerfile").read_text()
        check = json.loads(re.search(r"HEALTHCHECK.* CMD (.*)", recipe)[1])
        check = [os.environ["A3DCTL"], "--daemon", here("unix:/run/a3d/a3d.sock"), *check[1:]]
        self.assertNotEqual(subprocess.run(check, capture_output=True).returncode, 0)
        with subprocess.Popen([os.environ["A3DD"], "--config", "a3dd.json"], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE) as daemon:
            try:
                self.assertTrue(any("is ready" in line for line in daemon.stderr))
                run(*check)
            finally:
                daemon.terminate()


tap.main()

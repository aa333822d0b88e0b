"""Checks the product's C for cycles of folders or of modules, and for struct tags with two meanings."""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Callable

INCLUDE = re.compile(r'^#include "([^"]+\.h)"', re.MULTILINE)
DEFINITION = re.compile(r"^\s*(?:static |typedef )?(?:const )?(?:struct|union|enum) (\w+) \{"
                        r"|^(?:RECORD|CHOICE)\((\w+),", re.MULTILINE)
PROGRAMS = ("client-component", "client-debug", "daemon")
NOT_PRODUCT = ("build", "tests", "tools")

# All that a client may include of the daemon's.
ENGINE_INTERFACE = {"client-debug": {"daemon/engine/engine.h", "daemon/models/models.h"}}


def module(path: Path) -> str:
    """A header, its source, and the sources for each platform are one module."""
    return re.sub(r"_(posix|win32)$", "", str(path.with_suffix("")))


def cycles(includes: dict[Path, list[Path]], node: Callable[[Path], str]) -> list[str]:
    graph: dict[str, set[str]] = defaultdict(set)
    for path, headers in includes.items():
        graph[node(path)] |= {node(header) for header in headers} - {node(path)}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return ["these include each other in a cycle: " + " -> ".join(reversed(error.args[1]))]
    return []


def through_plain_headers(includes: dict[Path, list[Path]]) -> dict[Path, list[Path]]:
    """A header with no source, such as a folder's private one, counts as the headers that it includes."""
    with_source = {module(path) for path in includes if path.suffix != ".h"}

    def reached(headers: list[Path]) -> list[Path]:
        return [end for header in headers
                for end in ([header] if module(header) in with_source else reached(includes[header]))]

    return {path: reached(headers) for path, headers in includes.items()}


def trespasses(includes: dict[Path, list[Path]]) -> list[str]:
    return [f"{path} includes {header}, which belongs to another program"
            for path, headers in includes.items() for header in headers
            if header.parts[0] in set(PROGRAMS) - {path.parts[0]}
            and str(header) not in ENGINE_INTERFACE.get(path.parts[0], set())]


def twice_defined(texts: dict[Path, str]) -> list[str]:
    homes: dict[str, set[str]] = defaultdict(set)
    for path, text in texts.items():
        for in_c, in_table in DEFINITION.findall(text):
            homes[in_c or in_table].add(module(path))

    def meet(modules: set[str]) -> bool:
        return any(sum(Path(name).parts[0] not in set(PROGRAMS) - {program} for name in modules) > 1
                   for program in PROGRAMS)

    return [f"the tag {tag} is defined in {' and '.join(sorted(modules))}"
            for tag, modules in sorted(homes.items()) if meet(modules)]


def main() -> int:
    tops = [top for top in Path().iterdir() if top.is_dir() and top.name not in NOT_PRODUCT]
    texts = {path: path.read_text() for top in tops for path in top.rglob("*")
             if path.suffix in (".c", ".h", ".cpp", ".def")}
    includes = {path: [Path(name) for name in INCLUDE.findall(text) if Path(name) in texts]
                for path, text in texts.items()}
    findings = (cycles(includes, lambda path: str(path.parent))
                + cycles(through_plain_headers(includes), module)
                + trespasses(includes) + twice_defined(texts))
    for finding in findings:
        print(finding)
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())

"""Manual pages and shell completion, made from the programs' own --help so that they cannot fall behind.

What --help does not say is in man/PROGRAM.roff: the page is that file, with the help where it has @HELP@.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from common import HERE, project_version, run

# "  name  what it is", and the indented lines that carry on from it.
ENTRY = re.compile(r"^  (\S.*?)(?: {2,}|\n {3,})(\S.*(?:\n {3,}\S.*)*)", re.MULTILINE)


def commands_in(text: str) -> list[str]:
    names = [re.match(r"[a-z]+(?=$| [A-Z\[])", term) for term, _ in ENTRY.findall(text)]
    return [name[0] for name in names if name]


def help_texts(program: Path, words: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """The help of the program, and then that of each command below it."""
    text = run(program, *words, "--help")
    yield words, text
    if "COMMAND" in text.partition("\n")[0]:
        for command in commands_in(text):
            yield from help_texts(program, (*words, command))


def escape(text: str) -> str:
    return r"\&" + " ".join(text.split()).replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def to_roff(text: str) -> str:
    lines = []
    for piece in re.finditer(rf"{ENTRY.pattern}|^  (.+)|^(\S.*(?:\n\S.*)*)", text, re.MULTILINE):
        term, meaning, example, paragraph = piece.groups()
        if term:
            lines += [".TP", rf"\fB{escape(term)}\fR", escape(meaning)]
        else:
            lines += [".IP" if example else ".PP", escape(example or paragraph)]
    return "\n".join(lines)


def page(program: Path) -> str:
    parts = [(f".SS {program.name} {' '.join(words)}\n" if words else "") + to_roff(text)
             for words, text in help_texts(program)]
    frame = (HERE / f"man/{program.name}.roff").read_text()
    return (f'.TH {program.name.upper()} 1 "" "a3d {project_version()}"\n.ad l\n.nh\n'
            + frame.replace("@HELP@", "\n".join(parts)))


def completion(program: Path) -> str:
    cases = []
    for words, text in help_texts(program):
        commands = commands_in(text) if "COMMAND" in text.partition("\n")[0] else []
        flags = sorted({"--help", *re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)})
        cases.append(f"    '{' '.join(words)}') commands='{' '.join(commands)}' flags='{' '.join(flags)}' ;;")
    template = (HERE / "completion.bash.in").read_text()
    return template.replace("@PROGRAM@", program.name).replace("@CASES@", "\n".join(cases))

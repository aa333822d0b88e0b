#!/usr/bin/python3
"""Writes docs/scripting/reference/ from the comments of the Pawn includes.

  // # Title, // ## Heading   Begin a page and a section. The comment's other lines are Markdown.
  /** ... */                  Documents the declaration below it, in the XML that Pawn's editors show:
      <summary>               What it does. Its first sentence goes into the index.
      <param name="x, y">     One for each parameter, or for several that belong together
      <returns>               Needed by all but callbacks
      <remarks>               More, if need be
      <example>               A use of it. tests/pawn/reference.py compiles these.
      <internal/>             In place of all that, for what only an include calls

An enum or a #define takes only a summary and remarks. A name in backticks becomes a link.
"""

import re
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "docs/scripting/reference"
SIGNATURE_COLUMNS = 100

PIECE = re.compile(
    r"^(?P<prose>// #.*\n(?://.*\n)*)"
    r"|(?:^\t?/\*\*(?P<comment>(?s:(?:(?!\*/).)*))\*/\n)?^\t?(?:"
    r"(?P<keyword>native|forward|stock) (?P<signature>(?:\w+:)?(?P<name>(?:A3D|CA)_\w+)\(.*\))"
    r"|(?P<constants>enum (?P<tag>\w+)[^}]*}|#define (?P<macro>\w+).*(?:\n#define .*)*))",
    re.MULTILINE,
)


class Mistake(Exception):
    """A comment that is missing, or that disagrees with its declaration."""


@dataclass
class Entry:
    name: str
    keyword: str  # native, forward or stock; empty for constants.
    declaration: str
    texts: dict[str, str]
    parameters: list[tuple[list[str], str]]


@dataclass
class Page:
    include: Path
    pieces: list[str | Entry] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.include.stem.removeprefix("a3d_") + ".md"

    @property
    def entries(self) -> list[Entry]:
        return [piece for piece in self.pieces if isinstance(piece, Entry)]


def parameters_of(signature: str) -> list[str]:
    inside = signature[signature.index("(") + 1:-1]
    return re.split(r", (?![^{(]*[})])", inside) if inside else []


def parameter_name(parameter: str) -> str:
    return str(re.findall(r"\w+(?![\w:])|\.\.\.", re.sub(r"^const |\{.*?\}:", "", parameter))[0])


def text_of(element: ElementTree.Element) -> str:
    return textwrap.dedent(element.text or "").strip()


def check(entry: Entry) -> None:
    needed = (
        ["summary"] + ["example"] * bool(entry.keyword) + ["returns"] * (entry.keyword in ("native", "stock"))
    )
    if missing := [tag for tag in needed if not entry.texts.get(tag)]:
        raise Mistake(f"it has no {' and no '.join(missing)}")
    if strays := set(entry.texts) - {"summary", "returns", "remarks", "example"}:
        raise Mistake(f"it has the unknown tag {min(strays)}")
    if not entry.keyword:
        return
    declared = [parameter_name(parameter) for parameter in parameters_of(entry.declaration)]
    described = [name for names, _ in entry.parameters for name in names]
    if sorted(described) != sorted(declared):
        raise Mistake(f"it describes {described} and declares {declared}")
    if f"{entry.name}(" not in entry.texts["example"]:
        raise Mistake("its example does not use it")


def read_entry(match: re.Match[str]) -> Entry | None:
    if match["comment"] is None:
        if match["keyword"]:
            raise Mistake("it has no comment")
        return None
    elements = ElementTree.fromstring("<_>" + re.sub(r"(?m)^\s*\* ?", "", match["comment"]) + "</_>")
    if elements.find("internal") is not None:
        return None
    entry = Entry(
        match["name"] or match["tag"] or match["macro"],
        match["keyword"] or "",
        match["signature"] or match["constants"],
        {element.tag: text_of(element) for element in elements if element.tag != "param"},
        [(element.get("name", "").split(", "), text_of(element)) for element in elements.iter("param")],
    )
    check(entry)
    return entry


def read_page(include: Path, mistakes: list[str]) -> Page:
    page = Page(include)
    for match in PIECE.finditer(include.read_text()):
        try:
            piece = re.sub(r"(?m)^// ?", "", match["prose"]).strip() if match["prose"] else read_entry(match)
        except (Mistake, ElementTree.ParseError) as mistake:
            mistakes.append(f"{include.name}: {match['name'] or match['tag'] or match['macro']}: {mistake}")
            continue
        if piece:
            page.pieces.append(piece)
    if page.entries and not str(page.pieces[0]).startswith("# "):
        mistakes.append(f"{include.name}: it has no title")
    return page


def read_pages(mistakes: list[str]) -> list[Page]:
    pages = [read_page(include, mistakes) for include in sorted((ROOT / "client-pawn").glob("*.inc"))]
    return [page for page in pages if page.entries]


def wrap_signature(entry: Entry) -> str:
    parameters = parameters_of(entry.declaration)
    lines = [f"{entry.keyword} {entry.declaration[:entry.declaration.index('(') + 1]}"]
    for i, parameter in enumerate(parameters):
        if i and len(lines[-1]) + len(parameter) > SIGNATURE_COLUMNS:
            lines.append("   ")
        lines[-1] += (" " if i else "") + parameter + ("," if i < len(parameters) - 1 else "")
    return "\n".join(lines) + ")"


def one_line(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def entry_text(entry: Entry) -> str:
    texts = entry.texts
    rows = [
        f"| {', '.join(f'`{name}`' for name in names)} | {one_line(text)} |"
        for names, text in entry.parameters
    ]
    blocks = [
        f"### {entry.name}",
        texts["summary"],
        f"```pawn\n{wrap_signature(entry) if entry.keyword else entry.declaration}\n```",
        "\n".join(["| Parameter | Meaning |", "|---|---|", *rows]) if rows else "",
        f"**Result:** {texts['returns']}" if "returns" in texts else "",
        texts.get("remarks", ""),
        f"```pawn\n{texts['example']}\n```" if "example" in texts else "",
    ]
    return "\n\n".join(filter(None, blocks))


def link_names(text: str, links: dict[str, str]) -> str:
    """A name that is already in a link stays as it is."""
    return re.sub(
        r"(?<!\[)`(\w+)`",
        lambda name: f"[{name[0]}]({links[name[1]]})" if name[1] in links else name[0],
        text,
    )


def index_text(pages: list[Page]) -> str:
    lines = ["# Reference", "", "Every native and callback. The [rules](../rules.md) hold for all of them."]
    for page in pages:
        lines += [
            "",
            f"## [{str(page.pieces[0]).splitlines()[0][2:]}]({page.name})",
            "",
            "| Name | Does |",
            "|---|---|",
        ]
        for entry in page.entries:
            if entry.keyword:
                sentence = re.split(r"(?<=\.) ", one_line(entry.texts["summary"]))[0]
                lines.append(f"| `{entry.name}` | {sentence} |")
    return "\n".join(lines)


def render(pages: list[Page]) -> dict[str, str]:
    """The text of each file of the reference."""
    links = {entry.name: f"{page.name}#{entry.name.lower()}" for page in pages for entry in page.entries}
    texts = {"README.md": index_text(pages)}
    for page in pages:
        texts[page.name] = "\n\n".join(
            piece if isinstance(piece, str) else entry_text(piece) for piece in page.pieces
        )
    notice = "<!-- tools/reference_pages.py writes this from the includes in client-pawn/. -->"
    return {name: f"{notice}\n{link_names(text, links)}\n" for name, text in texts.items()}


def main() -> int:
    mistakes: list[str] = []
    texts = render(read_pages(mistakes))
    FOLDER.mkdir(parents=True, exist_ok=True)
    for stale in FOLDER.glob("*.md"):
        stale.unlink()
    for name, text in texts.items():
        (FOLDER / name).write_text(text)
    print(*mistakes, sep="\n", end="\n" * bool(mistakes), file=sys.stderr)
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main())

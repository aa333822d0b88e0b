"""The manual's first script does what it says, and the snippets of the pages that follow it compile."""

import re

from lab import SOURCE
from reference import AT_HAND

PAGES = ["bodies", "motion", "events", "showing", "worlds", "daemon", "sharing", "solid"]

# Once the first ball rests, an NPC who faces north throws the second.
THROW = """
    if (physicid != ball)
    {
        Check(y > 2.0 && floatabs(x) < 0.1, "the thrown ball went the way that its thrower faced");
        Finish();
        return;
    }
    CheckNear(z, 3.208, 0.006, "it rests on the static");
    StandAt(0.0, 0.0, 4.0, 0.0);
    SetTimer("Throw", 200, false);
""".replace("    ", "\t")


def snippets(page):
    return re.findall(r"```pawn\n(.*?)```", (SOURCE / f"docs/scripting/{page}.md").read_text(), re.DOTALL)


def compile_page(server, page):
    parts = ["#include <open.mp>\n#include <streamer>\n#include <a3d_solid>\n"
             "#pragma warning disable 203, 204\nmain() {}"]
    for number, text in enumerate(snippets(page)):
        head = f"Snippet{number}({AT_HAND})"
        whole = "public " in text or "#include" in text
        parts.append(text if whole else f"forward {head};\npublic {head}\n{{\n{{\n{text}}}\nreturn 1;\n}}")
    assert len(parts) > 1
    source = server.folder / f"{page}.pwn"
    source.write_text("\n".join(parts) + "\n")
    server.compile(source, "gamemodes", {})


def run(lab):
    script = "".join(snippets("first-ball")).replace("<open.mp>", "<player>")
    script = script.replace("\n\tif (physicid == ball)", THROW + "\tif (physicid == ball)")
    path = lab.folder / "guide.pwn"
    path.write_text(script + 'forward Throw();\npublic Throw() { Type("/ball"); }\n')
    server = lab.server(path)
    for page in PAGES:
        compile_page(server, page)
    server.start().finish()
    shown = (SOURCE / "docs/scripting/first-ball.md").read_text().split("```\nbounce")[1].split("```")[0]
    for line in f"bounce{shown}".replace("...\n", "").splitlines():
        assert line in server.log(), line
    assert server.log().count("bounce at") > 3

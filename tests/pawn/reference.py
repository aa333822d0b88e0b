"""Each example in the comments of the includes compiles, in a script that has the usual things at hand."""

import sys

from lab import SOURCE, Failure

sys.path.append(str(SOURCE / "tools"))
from reference_pages import read_pages  # noqa: E402

AT_HAND = (
    "playerid, targetid, vehicleid, objectid, actorid, npcid, weaponid, Float:x, Float:y, Float:z, "
    "Physic:ball, Physic:crate, Physic:door, Physic:wall, Physic:zone, Physic:zombie, Joint:hinge, Joint:rope"
)

# An example may leave a variable unused, and may reuse one of the names above.
START = """#include <check>
#include <streamer>
#include <a3d_solid>
#include <colandreas>
#pragma warning disable 203, 204, 219
main() {}
public OnGameModeInit() { Check(true, "the server has every native of the examples"); Finish(); return 1; }
"""


def run(lab):
    mistakes = []
    examples = {
        entry.name: entry.texts["example"]
        for page in read_pages(mistakes)
        for entry in page.entries
        if entry.keyword
    }
    parts = [START]
    for number, (name, example) in enumerate(examples.items()):
        head = f"Example{number}({AT_HAND})"
        wrapped = f"forward {head};\npublic {head}\n{{\n{{\n{example}\n}}\nreturn 1;\n}}"
        parts.append(f'#file "{name}"\n#line 0\n' + (example if "public " in example else wrapped))
    path = lab.folder / "reference.pwn"
    path.write_text("\n".join(parts) + "\n")
    lab.server(path).start().finish()
    if mistakes:
        raise Failure("\n".join(mistakes))

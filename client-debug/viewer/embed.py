"""Writes the C file that assets.h declares: embed.py OUTPUT FILE..."""

import sys
from pathlib import Path

TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

# A question mark could start a trigraph.
SPELLINGS = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in range(256)
]


def asset(path: Path) -> str:
    data = path.read_bytes()
    lines = [
        '"' + "".join(SPELLINGS[byte] for byte in data[at:at + 200]) + '"'
        for at in range(0, len(data), 200)
    ]
    return (
        f'{{"{path.name}", "{TYPES[path.suffix]}; charset=utf-8",\n'
        + "\n".join(lines)
        + f",\n{len(data)}}},\n"
    )


def main(output: str, *files: str) -> None:
    assets = "".join(asset(Path(name)) for name in files)
    Path(output).write_text(
        '#include "client-debug/viewer/assets.h"\n\n'
        f"const struct asset viewer_assets[] = {{\n{assets}{{0}}}};\n"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

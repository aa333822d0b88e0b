"""Charts us against Jolt: ./dev bench --json | python3 tools/chart.py > docs/images/jolt.svg"""

import json
import sys
from html import escape
from typing import Any

LABELS, BARS, MARGIN, PITCH, TOP = 440, 380, 60, 22, 52
COLOURS = {True: "#2a7ab9", False: "#d9622b"}


def draw(rows: list[dict[str, Any]]) -> str:
    scale = BARS / max(1.1, *(row["value"] for row in rows))
    width, bottom = LABELS + BARS + MARGIN, TOP + PITCH * len(rows)
    jolt = LABELS + scale
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 12}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="22" font-size="14">Processor time as a share of Jolt\'s. Shorter is better. '
        'A tick marks the goal; orange misses it.</text>',
        f'<path d="M{jolt:.0f} {TOP - 6}V{bottom}" stroke="#999" stroke-dasharray="3 3"/>',
        f'<text x="{jolt:.0f}" y="{TOP - 10}" text-anchor="middle">Jolt</text>',
    ]
    for index, row in enumerate(rows):
        y, length = TOP + PITCH * index, row["value"] * scale
        name = escape(row["name"][0].upper() + row["name"][1:])
        parts += [
            f'<text x="{LABELS - 8}" y="{y + 12}" text-anchor="end">{name}</text>',
            f'<rect x="{LABELS}" y="{y}" width="{length:.1f}" height="15" fill="{COLOURS[row["met"]]}"/>',
            f'<path d="M{LABELS + row["goal"] * scale:.1f} {y - 2}v19" stroke="#222"/>',
            f'<text x="{LABELS + BARS + 8}" y="{y + 12}">{row["value"]:.2g}</text>',
        ]
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    every = [json.loads(line) for line in sys.stdin]
    compared = [row for row in every if "Jolt" in row["unit"] and row["goal"] is not None]
    if not compared:
        sys.exit("no row compares with Jolt")
    print(draw(compared))

"""A codec that knows the protocol only from docs/developing/protocol.md. The tests talk through it."""

import json
import re
import struct
from types import SimpleNamespace

from tap import SOURCE

PATH = SOURCE / "docs/developing/protocol.md"
TEXT = PATH.read_text(encoding="utf-8")


def section(title):
    return re.search(rf"^## {title}\n(.*?)(?=^## |\Z)", TEXT, re.M | re.S)[1]


def entries(title):
    return re.findall(r"^### (\w+)\n(.*?)(?=^### |\Z)", section(title), re.M | re.S)


def table(text):
    rows = [
        [cell.strip() for cell in line[1:-1].split("|")] for line in text.splitlines() if line.startswith("|")
    ]
    return rows[2:]


def quoted(cell):
    found = re.search(r"`(\w+)`", cell)
    return found and found[1]


def row_format(cell):
    count, unit = re.match(r"(\d+) (byte|float)", cell).groups()
    if unit == "float":
        return count + "f"
    return {"1": "?", "4": "i" if "signed" in cell else "I", "8": "Q"}[count]


def field_of(index, name, kind, default, _meaning):
    return SimpleNamespace(
        index=int(index),
        name=quoted(name),
        type=quoted(kind),
        form=kind.split()[0] if " of " in kind else None,
        default=json.loads(default) if default else None,
    )


VERSION = int(re.search(r"version (\d+) of the protocol", TEXT)[1])
LIMITS = {name: int(number) for name, number in table(section("Limits"))}
METHODS = {
    quoted(row[0]): SimpleNamespace(role=row[1], params=quoted(row[2]), result=quoted(row[3]))
    for row in table(section("Methods"))
}
COMMANDS = {quoted(row[1]): (int(row[0]), quoted(row[2])) for row in table(section("Commands"))}
CHOICES = {
    name: {
        label: int(number) for number, label in re.findall(r"(\d+) `(\w+)`", text.strip().splitlines()[-1])
    }
    for name, text in entries("Choices")
}
RECORDS = {name: [field_of(*row) for row in table(text)] for name, text in entries("Records")}
ROW_FORMATS = {quoted(row[0]) or row[0]: row_format(row[3]) for row in table(section("Values")) if row[3]}


def column_format(field):
    return "<" + ROW_FORMATS["A choice" if field.type in CHOICES else field.type]


def encode_row(record, values):
    row = b""
    for field in RECORDS[record]:
        form = column_format(field)
        value = values.get(
            field.name, {"vec3": [0, 0, 0], "quat": [0, 0, 0, 1]}.get(field.type, field.default or 0)
        )
        value = encode(field.type, value)
        row += struct.pack(form, *value) if isinstance(value, (list, tuple)) else struct.pack(form, value)
    return row


def encode_field(field, value):
    if value is None or field.form is None:
        return encode(field.type, value)
    if field.form == "list":
        return [encode(field.type, item) for item in value]
    rows = [encode_row(field.type, item) for item in value]
    return struct.pack("<H", len(rows[0])) + b"".join(rows) if rows else b""


def encode(kind, value):
    """Records are dicts, choices are labels, and commands are (name, dict). Anything else passes as it is."""
    if kind == "command" and isinstance(value, tuple):
        number, record = COMMANDS[value[0]]
        return [number, *encode(record, value[1])]
    if kind in CHOICES and isinstance(value, str):
        return CHOICES[kind][value]
    if kind in RECORDS and isinstance(value, dict):
        unknown = value.keys() - {field.name for field in RECORDS[kind]}
        assert not unknown, f"the page gives {kind} no {unknown}"
        return [encode_field(field, value.get(field.name)) for field in RECORDS[kind]]
    return value


def decode_row(record, data, at):
    values = []
    for field in RECORDS[record]:
        numbers = struct.unpack_from(column_format(field), data, at)
        values.append(list(numbers) if len(numbers) > 1 else numbers[0])
        at += struct.calcsize(column_format(field))
    return decode(record, values)


def decode_field(field, value):
    if field.form == "list":
        return [decode(field.type, item) for item in value]
    if field.form == "rows":
        length = struct.unpack_from("<H", value)[0] if value else 1
        return [decode_row(field.type, value, at) for at in range(2, len(value), length)]
    return decode(field.type, value)


def decode(kind, value):
    """Records become objects with an attribute for each field."""
    if kind in CHOICES:
        return next(label for label, number in CHOICES[kind].items() if number == value)
    if kind in RECORDS:
        fields = RECORDS[kind]
        assert len(value) == len(fields), f"the page gives {kind} {len(fields)} fields, not {len(value)}"
        return SimpleNamespace(**{field.name: decode_field(field, value[field.index]) for field in fields})
    return value

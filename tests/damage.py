"""Seeded damage to valid files."""

import json

ODD_VALUES = [None, True, -1, 0, 10**30, 1e308, -1e308, float("nan"), "", " ", "x" * 5000, "\0\n", "\ud800", "=1+1"]
ODD_VALUES += ["../x", "{0}", "0001-01-01", "9999-12-31T23:59:59-12:00", "1900-01-01T00:00:00Z", [], {}, [[]], {"": {}}]


def damaged_bytes(content, chance):
    start = chance.randrange(len(content))
    end = chance.choice([start + 1, start + 20, len(content)])
    return content[:start] + chance.randbytes(chance.choice([0, 1, 20])) + content[end:]


def damaged_json(content, chance):
    """One value is replaced, dropped or repeated, or a stranger is put beside it."""
    data = json.loads(content)
    holder = data
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list)) or chance.random() < 0.15:
            break
        holder = holder[key]
    match chance.randrange(6), holder:
        case 0, _:
            del holder[key]
        case 1, list():
            holder.append(holder[key])
        case 1, dict():
            holder["stranger\n"] = holder[key]
        case _:
            holder[key] = chance.choice(ODD_VALUES)
    return json.dumps(data).encode()

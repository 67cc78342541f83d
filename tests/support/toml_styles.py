"""Writes a table as TOML in the many legal ways that a person might, with numbered comments."""

import itertools
import json


class Styler:
    def __init__(self, rng):
        self.rng, self.numbers = rng, itertools.count()

    def text(self, table):
        return "\n".join(self.table((), table)) + "\n"

    def comment(self, chance=0.3):
        return f"  # note {next(self.numbers)}: [it's] = \"x" if self.rng.random() < chance else ""

    def key(self, *keys):
        return self.rng.choice([".", " . "]).join(self.rng.choice([key, key, f'"{key}"']) for key in keys)

    def table(self, path, table):
        items, later = list(table.items()), []
        self.rng.shuffle(items)
        for key, value in items:
            is_rows = isinstance(value, list) and value and isinstance(value[0], dict)
            if (is_rows or isinstance(value, dict)) and self.rng.random() < 0.6:
                later.append((key, value))
            else:
                yield from self.pairs((key,), value)
        for key, value in later:
            for each in value if isinstance(value, list) else [value]:
                lines, name = list(self.table((*path, key), each)), self.key(*path, key)
                # A table that holds only tables needs no header.
                if isinstance(value, list) or not lines or lines[0] != "" or self.rng.random() < 0.5:
                    header = f"[[{name}]]" if isinstance(value, list) else f"[ {name} ]"
                    yield from ("", *filter(None, [self.comment()]), header + self.comment())
                yield from lines

    def pairs(self, keys, value):
        if isinstance(value, dict) and value and self.rng.random() < 0.5:
            for key, inner in value.items():
                yield from self.pairs((*keys, key), inner)
        else:
            yield from filter(None, [self.comment(0.1)])
            equals = self.rng.choice(["=", " = ", "   = "])
            yield self.rng.choice(["", "\t"]) + self.key(*keys) + equals + self.value(value) + self.comment()

    def value(self, value):
        if isinstance(value, dict):
            return "{" + ",".join(self.inline_pairs((), value)) + "}"
        if isinstance(value, list):
            if value and self.rng.random() < 0.4:
                commas = [","] * (len(value) - 1) + [self.rng.choice(["", ","])]
                rows = (
                    self.value(each) + comma + self.comment()
                    for each, comma in zip(value, commas, strict=True)
                )
                return "[\n" + "\n".join(rows) + self.rng.choice(["\n]", "\n  ]"])
            return "[ " + " , ".join(map(self.value, value)) + " ]"
        if isinstance(value, str) and "'" not in value and value.isprintable():
            return self.rng.choice(['"{}"', "'{}'", "'''\n{}'''"]).format(value)
        return json.dumps(value).removesuffix(self.rng.choice([".0", ""]))

    def inline_pairs(self, keys, table):
        for key, value in table.items():
            if isinstance(value, dict) and value and self.rng.random() < 0.3:
                yield from self.inline_pairs((*keys, key), value)
            else:
                yield f"{self.key(*keys, key)}={self.value(value)}"

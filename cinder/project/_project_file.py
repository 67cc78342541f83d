"""A project's TOML file. Saving edits the text that is there, so that its comments and layout are kept."""

import contextlib
import logging
import re
from collections import deque
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadFileError, BadValueError, printable
from cinder._files import LARGEST_TEXT, file_error, read_bytes, within_memory
from cinder._schema import from_plain
from cinder._text import Text, decode_text
from cinder.input import InputMap
from cinder.project._assets import relinked
from cinder.project._document import Document
from cinder.project._entity import Entity
from cinder.project._prefab_reading import is_linked
from cinder.project._prefab_writing import collapsed
from cinder.project._reading import VERSION, VERSION_KEY, parse, read_table
from cinder.project._toml._layout import Section, joined, masked, rows_of, split_sections
from cinder.project._toml._writer import Row, dumps, table_of

_log = logging.getLogger("cinder")
_ENTITIES = ("entities",)


class _Contents(Struct, frozen=True):
    """A file's bytes, and the document that they mean, which has no bindings."""

    file: Path
    data: bytes
    document: Document


# Parsing a large scene takes a second, and an editor reads its file again before and after each save.
_recent: deque[_Contents] = deque(maxlen=4)


def read_document(file: Path) -> Document:
    return _read(file).document


def _read(file: Path) -> _Contents:
    with within_memory(file):
        data = read_bytes(file, LARGEST_TEXT)
        text = decode_text(data, file)
        document = next((each.document for each in tuple(_recent) if each.data == data), None)
        try:
            contents = _Contents(file.absolute(), data, document or parse(text))
        except BadValueError as error:
            raise file_error(file, error) from None
    _remember(contents)
    return contents


def _remember(contents: _Contents) -> None:
    if not _recent or (_recent[-1].file, _recent[-1].data) != (contents.file, contents.data):
        _recent.append(contents)


def bytes_for(document: Document, file: Path, source: Path) -> bytes:
    """What to write to `file`: the text of `source`, edited to mean this document.

    If `source` has been deleted or broken since it was read, its text as it was then is edited.
    """
    document = replace(document, bindings=InputMap())
    try:
        base: _Contents | None = _read(source)
    except BadFileError:
        base = next((each for each in reversed(tuple(_recent)) if each.file == source.absolute()), None)
    if base is None:
        return afresh(document).encode()
    old = Text(base.data, source)
    text = old.text
    if base.document != document:
        is_unended = not text.endswith("\n")
        text = _edited(text + "\n" * is_unended, base.document, document, file)
        text = text.removesuffix("\n" * is_unended)
    data = old.encode(text)
    _remember(_Contents(file.absolute(), data, document))
    return data


def _edited(text: str, old: Document, new: Document, file: Path) -> str:
    from cinder.project._toml._editing import edited_text  # importing tomlkit would slow every start

    with contextlib.suppress(ValueError, LookupError, TypeError):  # what tomlkit and the reader raise
        sections = split_sections(text)
        if old.prefabs or new.prefabs:
            edited = edited_text(sections, _as_written(text, old), collapsed(new))
            if _with_slashes(parse(edited)) == _with_slashes(new):
                return edited
        else:
            known = dict(zip(map(_own_text, rows_of(sections, _ENTITIES)), old.entities, strict=False))
            edited = edited_text(sections, old, new)
            if _means(edited, new, known):
                return edited
    _log.warning(f"{printable(file)}: its layout could not be kept. Its comments are now at its end.")
    comments = (text[found.start() : found.end()] for found in re.finditer("#+", masked(text)))
    return afresh(new) + "".join(f"\n{comment}" for comment in comments) + "\n"


def _as_written(text: str, document: Document) -> Document:
    """Returns the document that a text means, with its prefab instances as that text has them."""
    rows = read_table(text).get("entities", ())
    entities: list[Any] = [Row(row) if is_linked(row) else document.scene[row["id"]] for row in rows]
    return replace(document, entities=tuple(entities))


def _means(text: str, document: Document, known: dict[str, Entity]) -> bool:
    """Whether a text reads as this document. Entities whose text is `known` are not parsed again."""
    sections = split_sections(text)
    rows, unknown = rows_of(sections, _ENTITIES), document.entities
    if rows:
        parsed = []
        for row, entity in zip(rows, document.entities, strict=True):
            if (meant := known.get(_own_text(row))) is entity or meant == entity:
                for section in row:
                    section.is_gone = True
            else:
                parsed.append(entity)
        unknown = tuple(parsed)
    table = read_table(joined(sections))
    del table[VERSION_KEY]
    return _with_slashes(from_plain(table, Document)) == _with_slashes(replace(document, entities=unknown))


def _with_slashes(document: Document) -> Document:
    """Either slash is a separator, and the reader turns some paths' backslashes round."""
    return relinked(document, lambda path: path.replace("\\", "/"))


def _own_text(row: list[Section]) -> str:
    return "".join([section.own_text() for section in row])


def afresh(document: Document) -> str:
    table = table_of(collapsed(document))
    del table["bindings"]
    for key in ("limits", "characters", "prefabs"):
        if not table[key]:
            del table[key]  # so that a [[limits]] table, say, can be added by hand
    return dumps({VERSION_KEY: VERSION, **table})

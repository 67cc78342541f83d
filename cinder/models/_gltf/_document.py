"""Reads the JSON of a .gltf or .glb file, and checks that Cinder supports the extensions it requires."""

import json
import re
import struct
from pathlib import Path
from typing import Any

import msgspec

from cinder._errors import BadValueError, printable, quoted
from cinder._files import file_error, read_bytes
from cinder._text import decode_text
from cinder.models._gltf._json import Document
from cinder.models._gltf._vrm import without_unset
from cinder.models._limits import LARGEST_JSON, MOST_OBJECTS, LimitError, require_within
from cinder.models._report import Report

_UNDERSTOOD = {
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "VRM",
    "VRMC_springBone",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    "VRMC_materials_mtoon",
}
# Exporters mark these as required, yet a model without them is only lit or finished differently.
_FINISHES = ("anisotropy", "clearcoat", "ior", "iridescence", "sheen", "specular", "transmission", "volume")
_DISPENSABLE = {
    "KHR_lights_punctual",
    *(f"KHR_materials_{finish}" for finish in _FINISHES),
    "VRMC_materials_hdr_emissiveMultiplier",
    "VRMC_node_constraint",
}

_CONVERT = "Convert it to glTF 2.0: in Blender, import it, then use File > Export > glTF 2.0."
_JSON_CHUNK, _BINARY_CHUNK = b"JSON", b"BIN\0"


def read_document(path: Path, report: Report) -> tuple[Document, memoryview | None]:
    """The parsed JSON, and the binary chunk if the file is a GLB."""
    text, binary = _read_chunks(path)
    document = _parse(text)
    for extension in document.extensions_required:
        if extension not in _UNDERSTOOD | _DISPENSABLE:
            cure = "Export it again without that extension."
            raise file_error(path, f"it needs the extension {quoted(extension)}, which Cinder lacks. {cure}")
    for extension in (*document.extensions_used, *document.extensions_required):
        if extension not in _UNDERSTOOD:
            report.ignored("Extensions that Cinder does not use", printable(extension))
    return document, binary


def _read_chunks(path: Path) -> tuple[str, memoryview | None]:
    data = read_bytes(path)
    chunks = _split_glb(path, data) if data.startswith(b"glTF") else {_JSON_CHUNK: memoryview(data)}
    if _JSON_CHUNK not in chunks:
        raise BadValueError("it has no JSON chunk")
    require_within(len(chunks[_JSON_CHUNK]), LARGEST_JSON, "bytes of JSON")
    content = bytes(chunks[_JSON_CHUNK])
    if not re.match(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{", content):
        if b'"asset"' in content and b'"version"' in content and b"\0" not in content:
            raise file_error(path, "glTF begins with {, and has no comments. Remove what comes before that.")
        raise file_error(path, f"this is not a glTF model, nor a VRM, FBX or BVH file. {_CONVERT}")
    text = decode_text(content, path).rstrip("\0 ")
    if len(text) > MOST_OBJECTS:
        require_within(text.count("{"), MOST_OBJECTS, "JSON objects")
    return text, chunks.get(_BINARY_CHUNK)


def _split_glb(path: Path, data: bytes) -> dict[bytes, memoryview]:
    version, length = struct.unpack_from("<II", data, 4) if len(data) >= 12 else (2, 20)
    _require_version(str(version))
    if length > len(data):
        problem = f"it is cut short: it should have {length:,} bytes and has {len(data):,}."
        raise file_error(path, f"{problem} Download or export it again.")
    chunks: dict[bytes, memoryview] = {}
    offset = 12
    while offset + 8 <= length and len(chunks) < 2:  # any later chunk is an extension's
        size, kind = struct.unpack_from("<I4s", data, offset)
        offset += 8 + size
        if offset > length:
            raise BadValueError("a chunk reaches past the end of the file")
        if kind in chunks:
            break
        chunks[kind] = memoryview(data)[offset - size : offset]
    return chunks


def _require_version(version: str) -> None:
    if version.partition(".")[0] != "2":
        raise BadValueError(f"it is glTF version {printable(version)[:20]}, and Cinder reads version 2")


def _parse(text: str) -> Document:
    try:
        try:
            document = msgspec.json.decode(text, type=Document, strict=False)
        except (msgspec.DecodeError, UnicodeError):
            document = _parse_loosely(text)
    except RecursionError:
        raise LimitError("its JSON is nested over the limit of some hundreds of levels deep") from None
    _require_version(document.asset.version)
    return document


def _plain(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text, object_hook=_without_nulls, parse_float=_whole_if_it_is, strict=False))
    except ValueError as error:
        raise BadValueError(f"its JSON is damaged or cut short ({printable(error)})") from None


def _parse_loosely(text: str) -> Document:
    """Parses what strict decoding refuses: null for an unset key, 5126.0 for 5126, NaN among extras."""
    plain = _plain(text)
    if isinstance(asset := plain.get("asset"), dict) and "version" in asset:
        asset["version"] = str(asset["version"])
        _require_version(asset["version"])
    if isinstance(extensions := plain.get("extensions"), dict) and "VRM" in extensions:
        plain = without_unset(plain)
    try:
        return msgspec.convert(plain, Document, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadValueError(f"it is not valid glTF ({printable(error)[:300]})") from None


def _whole_if_it_is(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _without_nulls(table: dict[str, object]) -> dict[str, object]:
    # JSON can hold half of a surrogate pair, which cannot then be written to a file or a terminal.
    return {
        key: value.encode(errors="replace").decode() if isinstance(value, str) else value
        for key, value in table.items()
        if value is not None
    }

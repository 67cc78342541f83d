"""Decodes a model's images. An unreadable image becomes a line in the import report, never an error."""

import io
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import (
    BmpImagePlugin,
    DdsImagePlugin,
    Image,
    JpegImagePlugin,
    PngImagePlugin,
    PsdImagePlugin,
    TgaImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from cinder._errors import printable
from cinder.models._limits import LONGEST_IMAGE_SIDE, MOST_PIXELS, Budget, LimitError
from cinder.models._uris import UnreachableError

Pixels: TypeAlias = NDArray[np.uint8]
"""(height, width, RGBA), top row first."""
_Decoder: TypeAlias = Callable[[io.BytesIO], Image.Image]

_PNG_SIGNATURE_SIZE = 8
_STRIP_PIXELS = 1 << 14


def _png_without_metadata(file: io.BytesIO) -> Image.Image:
    """Pillow refuses a PNG whose text or colour profile is large or damaged. Neither is used here."""
    parts = [file.read(_PNG_SIGNATURE_SIZE)]
    while head := file.read(8):
        name, rest = head[4:], int.from_bytes(head[:4]) + 4
        if name[:1].islower() and name != b"tRNS":  # a small first letter marks a chunk as optional
            file.seek(rest, io.SEEK_CUR)
        else:
            parts += [head, file.read(rest)]
        if name == b"IEND":
            break
    return PngImagePlugin.PngImageFile(io.BytesIO(b"".join(parts)))


# Image.open would try forty other decoders, and warn of a size that is checked here.
_WEB_DECODERS: dict[bytes, _Decoder] = {
    b"\x89PNG": _png_without_metadata,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
}
_STUDIO_DECODERS: dict[bytes, _Decoder] = {
    b"BM": BmpImagePlugin.BmpImageFile,
    b"DDS ": DdsImagePlugin.DdsImageFile,
    b"8BPS": PsdImagePlugin.PsdImageFile,
    b"II*\0": TiffImagePlugin.TiffImageFile,
    b"MM\0*": TiffImagePlugin.TiffImageFile,
}


def decode_web_image(data: bytes, budget: Budget, label: str) -> Pixels:
    """Decodes an image in one of the formats that glTF allows: PNG, JPEG or WebP."""
    if (decoder := _decoder_for(data, _WEB_DECODERS)) is None:
        raise UnreachableError("is not a PNG, JPEG or WebP image. Convert it to one of those.")
    return _decode(decoder, data, budget, label)


def decode_any_image(data: bytes, file_name: str, budget: Budget, label: str) -> Pixels:
    """Decodes an image in glTF's formats or those of modelling tools. A TGA is known only by its suffix."""
    decoder = _decoder_for(data, _WEB_DECODERS | _STUDIO_DECODERS)
    if decoder is None and not file_name.lower().endswith(".tga"):
        raise UnreachableError(
            "is not a PNG, JPEG, WebP, TGA, BMP, TIFF, DDS or PSD image. Save it as a PNG."
        )
    return _decode(decoder or TgaImagePlugin.TgaImageFile, data, budget, label)


def _decoder_for(data: bytes, decoders: dict[bytes, _Decoder]) -> _Decoder | None:
    return next((each for magic, each in decoders.items() if data.startswith(magic)), None)


def _decode(decoder: _Decoder, data: bytes, budget: Budget, label: str) -> Pixels:
    try:
        image = decoder(io.BytesIO(data))
        width, height = image.size
        if max(width, height) > LONGEST_IMAGE_SIDE or width * height > MOST_PIXELS:
            raise LimitError(f"at {width} x {height} it is over the limit of {MOST_PIXELS:,} pixels")
        budget.spend(4 * width * height, f"the texture {label}")
        if image.mode.startswith("I"):  # Pillow would clip sixteen bits of grey, not scale them
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        # A strip at a time, since Pillow would make two or three copies of the whole on the way.
        pixels, rows = np.empty((height, width, 4), np.uint8), max(_STRIP_PIXELS // width, 1)
        for top in range(0, height, rows):
            strip = image.crop((0, top, width, min(top + rows, height)))
            pixels[top : top + rows] = np.asarray(strip if strip.mode == "RGBA" else strip.convert("RGBA"))
        pixels.flags.writeable = False
        return pixels
    except LimitError as error:
        raise UnreachableError(f"is too large: {error}. Make it smaller.") from None
    except MemoryError:
        raise
    except Exception as error:  # the errors of Pillow's decoders share no base class
        raise UnreachableError(f"is damaged ({printable(error)}). Export it again.") from None

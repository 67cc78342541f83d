"""Decodes a model's images. One that cannot be had is a line in the report, never an error."""

import io
import struct
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from cinder._errors import printable
from cinder.models._gltf._container import Container
from cinder.models._gltf._json import item
from cinder.models._limits import LONGEST_IMAGE_SIDE, MOST_PIXELS, LimitError
from cinder.models._report import named
from cinder.models._uris import UnreachableError

# Image.open would try forty other decoders, and warn of a size that is checked here.
_DECODERS: dict[bytes, Callable[[io.BytesIO], Image.Image]] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
}


def read_image(file: Container, index: int) -> NDArray[np.uint8] | None:
    """(height, width, RGBA), top row first."""
    image = item(file.document.images, index, "image")
    label = named(image.name or ("" if not image.uri or image.uri.startswith("data:") else image.uri), index)
    try:
        if image.buffer_view is not None:
            return _decode(file, bytes(file.view(image.buffer_view)), label)
        if not image.uri:
            raise UnreachableError("has no data. Export the model again.")
        return _decode(file, file.fetcher.fetch(image.uri), label)
    except UnreachableError as error:
        file.fetcher.files.pop(image.uri or "", None)
        file.report.missing(f"The texture {label} {error} A placeholder stands in for it.")
        return None


def _decode(file: Container, data: bytes, label: str) -> NDArray[np.uint8]:
    decoder = next((each for magic, each in _DECODERS.items() if data.startswith(magic)), None)
    if decoder is None:
        raise UnreachableError("is not a PNG, JPEG or WebP image. Convert it to one of those.")
    try:
        image = decoder(io.BytesIO(data))
        width, height = image.size
        if max(width, height) > LONGEST_IMAGE_SIDE or width * height > MOST_PIXELS:
            raise LimitError(f"at {width} x {height} it is over the limit of {MOST_PIXELS:,} pixels")
        file.budget.spend(4 * width * height, f"the texture {label}")
        if image.mode.startswith("I"):  # Pillow would clip sixteen bits of grey, not scale them
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return np.asarray(image.convert("RGBA"))
    except LimitError as error:
        raise UnreachableError(f"is too large: {error}. Make it smaller.") from None
    except (OSError, SyntaxError, ValueError, EOFError, struct.error) as error:
        raise UnreachableError(f"is damaged ({printable(error)}). Export it again.") from None

"""The only place that imports PySDL3. Left alone, that import downloads binaries into site-packages."""

import os

from cinder._native import library_folder

_SETTINGS = {
    "SDL_BINARY_PATH": str(library_folder()),
    "SDL_DISABLE_METADATA": "1",
    "SDL_CHECK_VERSION": "0",
    "SDL_CHECK_BINARY_VERSION": "0",
    "SDL_DOC_GENERATOR": "0",
    "SDL_DOWNLOAD_BINARIES": "0",
    "SDL_FIND_BINARIES": "0",
}
os.environ.update(_SETTINGS)

import sdl3  # noqa: E402

__all__ = ["sdl3"]

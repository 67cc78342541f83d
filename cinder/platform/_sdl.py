"""The only place that imports PySDL3. Left alone, that import downloads binaries into site-packages."""

import os
import sys
from types import ModuleType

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

# PySDL3 imports these only for its downloads, and they take as long to load as the rest of the sandbox.
_UNUSED = [name for name in ("requests", "aiohttp") if name not in sys.modules]
sys.modules.update({name: ModuleType(name) for name in _UNUSED})
try:
    import sdl3
finally:
    for _name in _UNUSED:
        del sys.modules[_name]

__all__ = ["sdl3"]

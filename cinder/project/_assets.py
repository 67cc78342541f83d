"""Finds and renames the files that a document names."""

import os
from collections.abc import Callable
from pathlib import Path

from cinder._files import PathLike
from cinder.project._asset_paths import with_assets_renamed
from cinder.project._document import Document


def asset_file(folder: Path, asset: PathLike) -> Path:
    """Returns the file that an asset's path means in a project's folder."""
    return folder / os.fspath(asset).replace("\\", "/")


def relinked(document: Document, rename: Callable[[str], str]) -> Document:
    """Returns the document with the path of each model, file of clips and sound put through `rename`."""
    renamed: Document = with_assets_renamed([document], rename)[0]
    return renamed

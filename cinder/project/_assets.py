"""Finds and renames the files that a document names."""

from collections.abc import Callable
from pathlib import Path

from cinder.project._asset_paths import with_assets_renamed
from cinder.project._document import Document


def asset_file(folder: Path, asset: str) -> Path:
    """Returns the file that an asset's path means in a project's folder."""
    return folder / asset.replace("\\", "/")


def relinked(document: Document, rename: Callable[[str], str]) -> Document:
    """Returns the document with the path of each model, file of clips and sound put through `rename`."""
    renamed: Document = with_assets_renamed([document], rename)[0]
    return renamed

"""The "Choose a file…" button of any setting that takes a model or a sound."""

import contextlib
import filecmp
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from pathlib import Path

from cinder import printable
from cinder.audio import Material, Variant, load_sound
from cinder.models import MODEL_SUFFIXES, load_model
from cinder.sim import Soundscape
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.naming import bus_names, free_name
from cinder_panels.state.notices import Notices
from cinder_panels.widgets.file_chooser import SOUNDS, FileChooser

CHOOSE = "Choose a file…"
_MATERIALS = ("audio", "materials")
_FORMATS = {"model": "a glTF, VRM or FBX model", "sound": "a WAV, FLAC, Ogg or MP3 sound"}


class FileSlots:
    """Draws the buttons that fill a setting from a file, which can also be dropped on them."""

    def __init__(
        self, doc: OpenDocument, chooser: FileChooser, soundscape: Soundscape, notices: Notices
    ) -> None:
        self._doc, self._chooser, self._notices = doc, chooser, notices
        self.soundscape = soundscape

    def button(
        self,
        name: str,
        kind: str,
        chosen: Callable[[str], None],
        *,
        present: str | None = None,
        width: float = 0,
        text: str = CHOOSE,
    ) -> None:
        """Draws a button that gives `chosen` the path of a "model" or a "sound", as a document names it."""

        def take(file: Path) -> None:
            (load_sound if kind == "sound" else load_model)(file)  # so that the dialog can say what is wrong
            chosen(self._doc.project.asset_of(file))

        if widgets.button(text, name, width=width, tip=f"Choose {_FORMATS[kind]}, or drop one here."):
            folder = self._doc.project.path_of(present).parent if present else None
            start = folder if folder and folder.is_dir() else None
            self._chooser.ask(f"Choose a {kind}", take, SOUNDS if kind == "sound" else MODEL_SUFFIXES, start)
        self._chooser.drop_targets[name] = take

    def material_button(self, name: str, chosen: Callable[[str, Hashable], None], width: float = 0) -> None:
        """Draws a button that gives `chosen` the ID of a sound material that plays the chosen file.

        An edit with the gesture that it is also given is undone together with the making of the material.
        """

        def take(asset: str) -> None:
            gesture = object()
            chosen(self.material_for([asset], gesture), gesture)

        self.button(name, "sound", take, width=width)

    def material_for(self, assets: Sequence[str], gesture: Hashable = None) -> str:
        """Returns the ID of a material that has these sound files, after adding one if there is none."""
        document, path_of = self._doc.current, self._doc.project.path_of
        files, materials = list(map(path_of, assets)), document.audio.materials

        def has(material: Material, file: Path) -> bool:
            return any(_is_same(file, path_of(each.path)) for each in material.variants)

        known = (each for each in materials if all(map(partial(has, each), files)))
        if found := min(known, key=lambda each: len(each.variants), default=None):
            others = len(found.variants) - len(files)
            more = f", and {others} other variation{'s' * (others != 1)}" * (others > 0)
            self._notices.tell(printable(f'Using the sound "{found.id}", which has {files[0].name}{more}.'))
            return found.id
        buses = bus_names(document)
        id = free_name(printable(files[0].stem)[:180], {each.id for each in materials})
        bus = "effects" if "effects" in buses else "master"
        made = Material(id, variants=tuple(map(Variant, dict.fromkeys(assets))), bus=bus)
        self._doc.edit(_MATERIALS, (*materials, made), f"Add the sound {id}", gesture)
        self._notices.tell(f'Added the sound "{id}", on the bus {printable(buses[bus])}.')
        return id

    def add_variations(self, id: str, assets: Sequence[str]) -> None:
        """Adds sound files to a material, but for those that it has."""
        index, material = next(
            each for each in enumerate(self._doc.current.audio.materials) if each[1].id == id
        )
        path_of = self._doc.project.path_of
        known = [path_of(each.path) for each in material.variants]
        new = (
            each for each in dict.fromkeys(assets) if not any(_is_same(path_of(each), old) for old in known)
        )
        added = list(map(Variant, new))
        self._notices.tell(
            f"Added {len(added)} variation{'s' * (len(added) != 1)} to {id}."
            if added
            else f"{id} already has those sounds."
        )
        self._doc.edit((*_MATERIALS, index, "variants"), (*material.variants, *added), f"Add sounds to {id}")


def _is_same(first: Path, second: Path) -> bool:
    """Saving copies a file into the project, and the original is still the same sound."""
    with contextlib.suppress(OSError, ValueError):
        return first == second or (first.name == second.name and filecmp.cmp(first, second, shallow=False))
    return False

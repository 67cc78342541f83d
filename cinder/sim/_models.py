"""The models that a document names, each loaded once."""

import contextlib
import functools
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from cinder._errors import BadValueError, CinderError, ItemId, Place, listed, located, quoted
from cinder._files import as_path, stamp
from cinder.models import Model, load_model
from cinder.project import Document, PlacedModel
from cinder.project._internal import CharacterBase, ModelSource, asset_file
from cinder.sim._colliders import ModelInstance, instance_of

_COLLIDERS_KEPT = 64


class _Loaded(Struct, frozen=True):
    model: Model
    stamps: Mapping[Path, object]

    @staticmethod
    def of(model: Model) -> "_Loaded":
        return _Loaded(model, {file: stamp(file) for file in (model.path, *model.files)})

    @property
    def is_current(self) -> bool:
        return all(stamp(file) == known for file, known in self.stamps.items())


class ModelSet(Struct, frozen=True, eq=False):
    """The models as they are between two reloads. A snapshot keeps the set that its poses belong to."""

    owner: object
    folder: Path
    files: dict[Path, _Loaded] = {}
    characters: dict[ModelSource, _Loaded] = {}


class ModelStore:
    """A cache of models. It only adds or swaps entries, so another thread may fill it while ticks run."""

    def __init__(self, folder: Path) -> None:
        self.loaded = ModelSet(object(), folder)
        self._last_characters: dict[str | None, tuple[ModelSet, CharacterBase, ModelSource, Model]] = {}
        """What `character` last gave for each design, and under None for the player."""
        self._instance = functools.lru_cache(_COLLIDERS_KEPT)(instance_of)
        self._in_use = weakref.WeakValueDictionary[tuple[Model, float, str], ModelInstance]()
        """Every instance that an entity or a snapshot still has, however many there are."""

    def forget_changed(self, folder: Path) -> None:
        """Has the models whose files have changed read again, from that folder, when next asked for."""
        old, self._last_characters = self.loaded, {}
        characters = old.characters.copy() if folder == old.folder else {}
        self.loaded = ModelSet(
            old.owner,
            folder,
            {key: each for key, each in old.files.copy().items() if each.is_current},
            {key: each for key, each in characters.items() if each.is_current},
        )

    def go_back_to(self, loaded: ModelSet) -> None:
        if loaded.owner is self.loaded.owner:  # another simulation's may be of a copy in another folder
            self.loaded = loaded

    def preload(self, document: Document, models: tuple[Model, ...]) -> None:
        for model in models:
            if not isinstance(model, Model):
                raise BadValueError(f"expected what load_model() returned, not a {type(model).__name__}")
            self.loaded.files[model.path.resolve()] = _Loaded.of(model)
        self.character(document.player)
        self.attached(document.player)
        self.load_designs(document)
        if document.crowd:
            with located("crowd", "model"):
                self.file(document.crowd.model)
        for entity in document.entities:
            if entity.model:
                with located("entities", ItemId(entity.id), "model"):
                    self.instance(entity.model)

    def load_designs(self, document: Document) -> None:
        """Reads the files of every character design, so that spawning a character reads none."""
        for design in document.characters:
            with naming_users(document, design.id):
                self.character(design, design.id)
                self.attached(design, design.id)

    def character(self, settings: CharacterBase, design: str | None = None) -> Model:
        """The model of the player or a design, with its extra clips. It is the same until a reload."""
        loaded, last = self.loaded, self._last_characters.get(design)
        # It is asked for often, and comparing bone maps is far quicker than hashing them.
        if last and last[0] is loaded and (last[1] is settings or last[2] == ModelSource.of(settings)):
            return last[3]
        source = ModelSource.of(settings)
        if source not in loaded.characters:
            with located(*place_of(design)):
                loaded.characters.setdefault(source, _Loaded.of(source.load(loaded.folder)))
        self._last_characters[design] = loaded, settings, source, loaded.characters[source].model
        return loaded.characters[source].model

    def attached(self, settings: CharacterBase, design: str | None = None) -> list[Model | None]:
        """The model of each attachment of the player or a design, or None for one that is a shape."""
        models = []
        for index, attachment in enumerate(settings.attachments):
            with located(*place_of(design), "attachments", index, "model"):
                models.append(self.file(attachment.model) if attachment.model else None)
        return models

    def file(self, asset: str) -> Model:
        loaded = self.loaded
        path = asset_file(loaded.folder, asset)
        key = as_path(path).resolve()
        if key not in loaded.files:
            loaded.files[key] = _Loaded.of(load_model(path))
        return loaded.files[key].model

    def instance(self, placed: PlacedModel) -> ModelInstance:
        key = self.file(placed.path), placed.scale, placed.collider
        return self._in_use.get(key) or self._in_use.setdefault(key, self._instance(*key))


def place_of(design: str | None) -> Place:
    """The keys of a character design in the document, or with None those of the player."""
    return ("player",) if design is None else ("characters", ItemId(design))


@contextlib.contextmanager
def naming_users(document: Document, design: str) -> Iterator[None]:
    """Adds to an error in a character design the entities that use it. An error in a file names neither."""
    try:
        yield
    except CinderError as error:
        users = [each.id for each in document.entities if each.character and each.character.design == design]
        whose = (
            f"This is in the character design {quoted(design)}, used by {listed(users, 3) or 'no entity'}."
        )
        stop = "" if str(error).endswith((".", "?")) else "."
        error.args = (f"{error}{stop} {whose}",)
        raise

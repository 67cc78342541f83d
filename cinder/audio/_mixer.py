"""Buses as they are authored, and the live buses that follow them."""

from typing import Annotated

from cinder._errors import BadValueError, quoted, suggest
from cinder._schema import Name, Settings, about, checked, number
from cinder.audio._engine import LOUDEST_DB, SILENT_DB, AudioEngine, Bus

MASTER = "master"


class BusSettings(Settings, frozen=True):
    id: Name
    parent: Annotated[Name, about("The bus that it feeds, listed earlier")] = MASTER
    volume_db: Annotated[float, number(SILENT_DB, LOUDEST_DB, "Its fader", "dB", slider=(-60, 6))] = 0.0
    muted: bool = False


class MixerSettings(Settings, frozen=True):
    """The master bus, which is always there, and the buses under it."""

    volume_db: Annotated[float, number(SILENT_DB, LOUDEST_DB, "The master fader", "dB", slider=(-60, 6))] = (
        0.0
    )
    muted: bool = False
    buses: tuple[BusSettings, ...] = ()

    def __post_init__(self) -> None:
        known = [MASTER]
        for bus in self.buses:
            if bus.id in known:
                raise BadValueError(f"there are two of the bus {quoted(bus.id)}; rename one.")
            if bus.parent not in known:
                problem = (
                    f"the bus {quoted(bus.id)} feeds {quoted(bus.parent)}, which must be listed before it."
                )
                raise BadValueError(f"{problem} {suggest(bus.parent, known)}")
            known.append(bus.id)


class Mixer:
    """Keeps an engine's buses as the settings describe them."""

    def __init__(self, engine: AudioEngine, settings: MixerSettings) -> None:
        self._engine = engine
        self._buses = {MASTER: engine.master}
        self._tree: list[tuple[str, str]] = []
        self.apply(settings)

    def __getitem__(self, id: str) -> Bus:
        if id not in self._buses:
            raise BadValueError(f"there is no bus {quoted(id)}. {suggest(id, self._buses)}")
        return self._buses[id]

    def apply(self, settings: MixerSettings) -> None:
        """Faders move without interrupting anything. A change to the tree of buses cuts their sounds off."""
        settings = checked(settings, MixerSettings)
        tree = [(bus.id, bus.parent) for bus in settings.buses]
        if tree != self._tree:
            self.close()
            for id, parent in tree:
                self._buses[id] = self._engine.add_bus(id, self._buses[parent])
            self._tree = tree
        strips: dict[str, MixerSettings | BusSettings] = {bus.id: bus for bus in settings.buses}
        for id, strip in (strips | {MASTER: settings}).items():
            self._buses[id].volume_db = strip.volume_db
            self._buses[id].muted = strip.muted

    def close(self) -> None:
        """Removes the buses that it made."""
        for id, _ in reversed(self._tree):
            self._engine.remove_bus(self._buses.pop(id))
        self._tree = []

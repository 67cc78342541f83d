"""Buses as they are authored, and the live buses that follow them."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from cinder._errors import BadValueError, quoted, suggest
from cinder._native import audio as native
from cinder._schema import Name, Settings, about, checked, number
from cinder.audio._bus import Bus
from cinder.audio._engine import AudioEngine
from cinder.audio._units import HIGHEST_HZ, LOUDEST_DB, LOWEST_HZ, MOST_VOICES, SILENT_DB

MASTER = "master"

_Cutoff = Annotated[
    float, number(LOWEST_HZ, HIGHEST_HZ, "The frequency at which the filter is 3 dB down", "Hz")
]
_VoiceLimit = Annotated[int, number(1, MOST_VOICES, "The most voices on this bus and those under it")]


class Ducking(Settings, frozen=True, omit_defaults=True):
    """The settings with which a bus is turned down while any of some others is loud."""

    by: Annotated[
        Name | Annotated[tuple[Name, ...], Meta(min_length=1)],
        about("The bus whose sound turns this one down, or a list of such buses"),
    ]
    depth_db: Annotated[
        float, number(SILENT_DB, 0, "How far this bus is turned down", "dB", slider=(-30, 0))
    ] = -9.0
    threshold_db: Annotated[
        float,
        number(SILENT_DB, 0, "The level of another bus at which ducking starts", "dB", slider=(-60, 0)),
    ] = -40.0
    attack: Annotated[
        float, number(0.001, 10, "How long ducking takes to turn the bus down", "s", slider=(0.01, 0.5))
    ] = 0.02
    release: Annotated[
        float, number(0.001, 10, "How long the bus takes to come back up", "s", slider=(0.01, 2))
    ] = 0.3

    @property
    def sources(self) -> tuple[str, ...]:
        """The IDs of the buses that duck this one, whether `by` names one or several."""
        return (self.by,) if isinstance(self.by, str) else self.by


class _Strip(Settings, frozen=True, kw_only=True, omit_defaults=True):
    volume_db: Annotated[float, number(SILENT_DB, LOUDEST_DB, "The bus's volume", "dB", slider=(-60, 6))] = (
        0.0
    )
    muted: bool = False
    low_pass_hz: _Cutoff | None = None
    high_pass_hz: _Cutoff | None = None
    reverb_db: Annotated[float, number(SILENT_DB, 0, "The level that the bus sends to the reverb", "dB")] = (
        SILENT_DB
    )


class BusSettings(_Strip, frozen=True):
    """The saved settings of one bus: its place in the mixer, its fader, its filters and its limits."""

    id: Name
    parent: Annotated[Name, about("The bus that this one feeds")] = MASTER
    name: Annotated[Name, about("The name to show for the bus; by default its ID")] | None = None
    max_voices: _VoiceLimit | None = None
    duck: Ducking | None = None


class MixerSettings(_Strip, frozen=True, kw_only=True):
    """The saved settings of the master bus, which is always there, and of the buses under it."""

    max_voices: _VoiceLimit = 64
    buses: Annotated[tuple[BusSettings, ...], Meta(max_length=native.MOST_BUSES // 2)] = ()

    def __post_init__(self) -> None:
        known = [MASTER]
        for bus in self.buses:
            if bus.id in known:
                raise BadValueError(f"there are two of the bus {quoted(bus.id)}; rename one.")
            known.append(bus.id)
        for bus in self.buses:
            others = [id for id in known if id != bus.id]
            ducking = (("ducks under", each) for each in (bus.duck.sources if bus.duck else ()))
            for verb, other in (("feeds", bus.parent), *ducking):
                if other and other not in others:
                    cause = "that is itself" if other == bus.id else f"there is no bus {quoted(other)}"
                    problem = f"the bus {quoted(bus.id)} {verb} {quoted(other)}, but {cause}."
                    raise BadValueError(f"{problem} {suggest(other, others)}")
        reached = self.under(MASTER)
        if stray := next((bus for bus in self.buses if bus not in reached), None):
            raise BadValueError(
                f"the bus {quoted(stray.id)} feeds a ring of buses that never reaches the master; "
                "give one of them another parent."
            )

    def under(self, id: str) -> list[BusSettings]:
        """The buses that feed the bus `id`, however indirectly. Each comes just before those that feed it."""
        return [each for bus in self.buses if bus.parent == id for each in (bus, *self.under(bus.id))]


class Mixer:
    """Keeps an engine's buses as a `MixerSettings` describes them. `mixer[id]` is the running `Bus`."""

    def __init__(self, engine: AudioEngine, settings: MixerSettings) -> None:
        self.engine = engine
        self._buses = {MASTER: engine.master}
        self._settings: MixerSettings | None = None
        self.apply(settings)

    def __getitem__(self, id: str) -> Bus:
        if id not in self._buses:
            raise BadValueError(f"there is no bus {quoted(id)}. {suggest(id, self._buses)}")
        return self._buses[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._buses)

    def apply(self, settings: MixerSettings) -> None:
        """Adds, changes and removes buses to match the settings.

        Only the sounds on a bus that is removed are interrupted. Solo is not a setting, so it stays as it is.
        """
        settings = checked(settings, MixerSettings)
        if settings == self._settings:
            return
        # From the top down, so that no move makes a ring on the way.
        for wanted in settings.under(MASTER):
            if wanted.id not in self._buses:
                self._buses[wanted.id] = self.engine.add_bus(wanted.id)
            self._buses[wanted.id].parent = self._buses[wanted.parent]
        self._remove_all_but({bus.id for bus in settings.buses})
        _set_strip(self.engine.master, settings)
        for wanted in settings.buses:
            bus = self._buses[wanted.id]
            bus.name = wanted.name or wanted.id
            _set_strip(bus, wanted)
            if duck := wanted.duck:
                bus.duck(
                    [self._buses[each] for each in duck.sources],
                    depth_db=duck.depth_db,
                    threshold_db=duck.threshold_db,
                    attack=duck.attack,
                    release=duck.release,
                )
            else:
                bus.duck(None)
        self._settings = settings

    def close(self) -> None:
        """Removes the buses that this mixer added to the engine."""
        self._remove_all_but(set())
        self._settings = None

    def _remove_all_but(self, kept: set[str]) -> None:
        for old in reversed(self._settings.under(MASTER) if self._settings else []):
            if old.id not in kept:
                self.engine.remove_bus(self._buses.pop(old.id))


def _set_strip(bus: Bus, strip: MixerSettings | BusSettings) -> None:
    bus.volume_db, bus.muted, bus.reverb_db = strip.volume_db, strip.muted, strip.reverb_db
    bus.low_pass_hz, bus.high_pass_hz = strip.low_pass_hz, strip.high_pass_hz
    bus.max_voices = strip.max_voices

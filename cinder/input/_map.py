"""Which keys, buttons and sticks drive which actions and axes."""

from collections.abc import Iterable
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import PathLike, within_memory
from cinder._schema import Settings, checked
from cinder._writing import write_file
from cinder.input._controls import Binding, Control, sign
from cinder.input._file import read_controls
from cinder.input._file_edits import file_for

_NAME = attrgetter("name")


class Conflict(Struct, frozen=True):
    """Another binding that responds to the same key, button or push as a given one."""

    control: str
    slot: int
    direction: int
    """The way that the press pushes this control: 1, or for an axis perhaps -1."""


class InputMap(Settings, frozen=True):
    """A set of actions and axes with their bindings. It is frozen, so every change makes a new map."""

    controls: tuple[Control, ...] = ()

    def __post_init__(self) -> None:
        seen: set[str] = set()
        for control in self.controls:
            if control.name in seen:
                raise BadValueError(
                    f"there are two controls named {quoted(control.name)}; merge or rename them."
                )
            seen.add(control.name)

    def __contains__(self, name: object) -> bool:
        return name in map(_NAME, self.controls)

    def __getitem__(self, name: str) -> Control:
        for control in self.controls:
            if control.name == name:
                return control
        hint = suggest(name, (control.name for control in self.controls))
        raise BadValueError(f"there is no action or axis {quoted(name)}. {hint}")

    def with_control(self, control: Control) -> "InputMap":
        """A copy of the map with this control in place of the one of that name, or else added at the end."""
        by_name = {each.name: each for each in (*self.controls, control)}
        return InputMap(tuple(by_name.values()))

    def without_control(self, name: str) -> "InputMap":
        """A copy of the map without the named control."""
        gone = self[name]
        return InputMap(tuple(control for control in self.controls if control is not gone))

    def with_bindings(self, name: str, bindings: Iterable[Binding]) -> "InputMap":
        """A copy of the map in which the named control has just these bindings."""
        return self.with_control(replace(self[name], bindings=tuple(bindings)))

    def reset(self, defaults: "InputMap", name: str | None = None) -> "InputMap":
        """A copy of the map with the named control, or else every control, as `defaults` has it.

        Controls that `defaults` lacks are kept.
        """
        if name is not None:
            return self.with_control(defaults[name])
        usual = {control.name for control in defaults.controls}
        return InputMap((*defaults.controls, *(each for each in self.controls if each.name not in usual)))

    def conflicts(self, name: str, slot: int) -> tuple[Conflict, ...]:
        """The other bindings that respond to the same key, button or push as binding `slot` of a control."""
        control = self[name]
        if slot not in range(len(control.bindings)):
            raise BadValueError(
                f"{quoted(name)} has no slot {slot!r}; it has {len(control.bindings)}, counted from 0."
            )
        mine = control.bindings[slot]
        found = []
        for other in self.controls:
            for index, theirs in enumerate(other.bindings):
                if (theirs.device, theirs.code) != (mine.device, mine.code):
                    continue
                shared = [way for way in _ways(control, mine) if way in _ways(other, theirs)]
                agrees = other is control and (
                    control.kind == "action" or sign(theirs.scale) == sign(mine.scale)
                )
                if shared and not agrees:
                    direction = 1 if other.kind == "action" else shared[0] * sign(theirs.scale)
                    found.append(Conflict(other.name, index, direction))
        return tuple(found)

    @staticmethod
    def load(path: PathLike) -> "InputMap":
        """Reads a map from a bindings file."""
        with within_memory(path):
            return InputMap(read_controls(path))

    def save(self, path: PathLike) -> None:
        """Writes the map to a bindings file in one step, keeping the comments and layout of one there."""
        write_file(path, bindings_bytes(self, path))


def bindings_bytes(bindings: InputMap, source: PathLike) -> bytes:
    """A file of these bindings, with the comments and the layout of `source` if that can be read."""
    return file_for(checked(bindings, InputMap).controls, source)


def _ways(control: Control, binding: Binding) -> tuple[int, ...]:
    """The directions of its source that a binding responds to. Two actions can have half a stick each."""
    if not binding.two_way:
        return (1,)
    way = sign(binding.scale)
    return (way,) if control.kind == "action" else (way, -way)

"""Which keys, buttons and sticks drive which actions and axes."""

from collections.abc import Iterable
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import PathLike, within_memory
from cinder._schema import Settings, checked
from cinder.input._controls import Binding, Control, sign
from cinder.input._file import read_controls, write_controls

_NAME = attrgetter("name")


class Conflict(Struct, frozen=True):
    """Another binding that answers to the same press."""

    control: str
    slot: int
    direction: int
    """Which way that press pushes the control: 1, or for an axis perhaps -1."""


class InputMap(Settings, frozen=True):
    """Frozen: a change makes a new map."""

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
        """In place of the one of that name, or else at the end."""
        by_name = {each.name: each for each in (*self.controls, control)}
        return InputMap(tuple(by_name.values()))

    def without_control(self, name: str) -> "InputMap":
        gone = self[name]
        return InputMap(tuple(control for control in self.controls if control is not gone))

    def with_bindings(self, name: str, bindings: Iterable[Binding]) -> "InputMap":
        return self.with_control(replace(self[name], bindings=tuple(bindings)))

    def reset(self, defaults: "InputMap", name: str | None = None) -> "InputMap":
        """With one control, or all of them, as `defaults` has it. Controls that it lacks are kept."""
        if name is not None:
            return self.with_control(defaults[name])
        usual = {control.name for control in defaults.controls}
        return InputMap((*defaults.controls, *(each for each in self.controls if each.name not in usual)))

    def conflicts(self, name: str, slot: int) -> tuple[Conflict, ...]:
        """What else is driven by the key, button or push that is bound in that slot."""
        control = self[name]
        if slot not in range(len(control.bindings)):
            raise BadValueError(f"{quoted(name)} has {len(control.bindings)} bindings, so no slot {slot!r}.")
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
        with within_memory(path):
            return InputMap(read_controls(path))

    def save(self, path: PathLike) -> None:
        """Writes it in one canonical form, atomically."""
        write_controls(checked(self, InputMap).controls, path)


def _ways(control: Control, binding: Binding) -> tuple[int, ...]:
    """The ways of moving its source that a binding answers to. Two actions can have half a stick each."""
    if not binding.two_way:
        return (1,)
    way = sign(binding.scale)
    return (way,) if control.kind == "action" else (way, -way)

"""Which keys, buttons and sticks drive which actions and axes."""

import re
from collections.abc import Iterable
from operator import attrgetter
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import PathLike, within_memory
from cinder._schema import Settings, about, number
from cinder.input._codes import Device, canonical_code, device_named, stick_of

_NAME = attrgetter("name")


class Binding(Settings, frozen=True):
    device: Device
    code: str
    scale: Annotated[float, number(-1000, 1000, "What it gives when fully on; negative inverts it")] = 1.0
    dead_zone: Annotated[float, number(0, 0.99, "How far it moves before it counts")] = 0.0
    radial: Annotated[bool, about("The dead zone is a circle over both of the stick's axes")] = False

    def __post_init__(self) -> None:
        if (name := canonical_code(device_named(self.device), self.code)) != self.code:
            raise BadValueError(f"the {self.device} {quoted(self.code)} is written {quoted(name)}.")
        if self.radial and not self.stick:
            raise BadValueError(f'{self.device} {self.code} is not a stick; remove "radial".')

    def __str__(self) -> str:
        """As in the file, such as "pad_axis LeftY scale -1 dead_zone 0.2 radial"."""
        words = [str(self.device), self.code]
        for option, value, usual in (("scale", self.scale, 1), ("dead_zone", self.dead_zone, 0)):
            if value != usual:
                # repr gives the fewest digits that read back as the very same float.
                words += [option, repr(float(value)).removesuffix(".0")]
        return " ".join([*words, "radial"] if self.radial else words)

    @property
    def stick(self) -> str | None:
        """Which stick it reads, "Left" or "Right", if it reads one."""
        return stick_of(self.device, self.code)

    @property
    def two_way(self) -> bool:
        """Whether it moves both ways, as a stick, a mouse or a wheel does and a key or a trigger does not."""
        return Device(self.device).relative or self.stick is not None


class Control(Settings, frozen=True):
    """An action, which is held or not, or an axis, which is a number."""

    name: str
    """In lower case, so that a file edited by hand may use any."""
    kind: Literal["action", "axis"]
    bindings: tuple[Binding, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(r"[\w.\-]{1,100}", self.name):
            raise BadValueError(
                f"{quoted(str(self.name)[:100])} will not do as a name; "
                "use up to 100 letters, digits, dots, dashes and underscores."
            )
        if self.name != self.name.lower():
            raise BadValueError(f"write the name {quoted(self.name)} in lower case.")

    def slots(self, direction: int = 1) -> list[int]:
        """The indices of the bindings that can push an axis that way. For an action, all of them."""
        return [
            slot
            for slot, binding in enumerate(self.bindings)
            if self.kind == "action" or binding.two_way or sign(binding.scale) == sign(direction)
        ]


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
        from cinder.input._file import read_map

        with within_memory(path):
            return read_map(path)

    def save(self, path: PathLike) -> None:
        """Writes it in one canonical form, atomically."""
        from cinder.input._file import write_map

        write_map(self, path)


def sign(value: float) -> int:
    return -1 if value < 0 else 1


def _ways(control: Control, binding: Binding) -> tuple[int, ...]:
    """The ways of moving its source that a binding answers to. Two actions can have half a stick each."""
    if not binding.two_way:
        return (1,)
    way = sign(binding.scale)
    return (way,) if control.kind == "action" else (way, -way)

"""Which keys, buttons and sticks drive which actions and axes."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import PathLike
from cinder._schema import Settings, number
from cinder.input._codes import Device, code_name, code_number


class Binding(Settings, frozen=True):
    device: Device
    code: str
    scale: Annotated[float, number(-1000, 1000, "What it gives when fully on; negative inverts it")] = 1.0
    dead_zone: Annotated[float, number(0, 0.99, "How far a stick moves before it counts")] = 0.0

    def __post_init__(self) -> None:
        if self.device not in list(Device):
            raise BadValueError(f"there is no device {quoted(self.device)}. {suggest(self.device, Device)}")
        if (name := code_name(self.device, code_number(self.device, str(self.code)))) != self.code:
            raise BadValueError(f"the {self.device} {quoted(self.code)} is written {quoted(name)}.")


class Control(Settings, frozen=True):
    """An action, which is held or not, or an axis, which is a number."""

    name: Annotated[str, Meta(pattern=r"^[\w.\-]{1,100}\Z")]
    """In lower case, so that a file edited by hand may use any."""
    kind: Literal["action", "axis"]
    bindings: tuple[Binding, ...] = ()


class InputMap(Settings, frozen=True):
    """Frozen: a change makes a new map."""

    controls: tuple[Control, ...] = ()

    def __post_init__(self) -> None:
        seen: set[str] = set()
        for control in self.controls:
            if control.name != control.name.lower():
                raise BadValueError(f"write the name {quoted(control.name)} in lower case.")
            if control.name in seen:
                raise BadValueError(
                    f"there are two controls named {quoted(control.name)}; merge or rename them."
                )
            seen.add(control.name)

    def __getitem__(self, name: str) -> Control:
        for control in self.controls:
            if control.name == name:
                return control
        hint = suggest(name, (control.name for control in self.controls))
        raise BadValueError(f"there is no action or axis {quoted(name)}. {hint}")

    def with_bindings(self, name: str, bindings: Iterable[Binding]) -> "InputMap":
        old = self[name]
        new = replace(old, bindings=tuple(dict.fromkeys(bindings)))
        return InputMap(tuple(new if control is old else control for control in self.controls))

    @staticmethod
    def load(path: PathLike) -> "InputMap":
        from cinder.input._file import read_map

        return read_map(path)

    def save(self, path: PathLike) -> None:
        """Writes it in one canonical form, atomically."""
        from cinder.input._file import write_map

        write_map(self, path)

"""An action or an axis, and the bindings that drive it."""

import re
from typing import Annotated, Literal

from cinder._errors import BadValueError, quoted
from cinder._schema import Settings, about, number
from cinder.input._codes import Device, canonical_code, device_named, stick_of


class Binding(Settings, frozen=True):
    """One key, button or axis that drives a control, with its scale and dead zone."""

    device: Device
    code: str
    scale: Annotated[float, number(-1000, 1000, "The binding's value when fully on; negative inverts it")] = (
        1.0
    )
    dead_zone: Annotated[float, number(0, 0.99, "How far a stick or trigger moves before it counts")] = 0.0
    radial: Annotated[bool, about("The dead zone is a circle over both of the stick's axes")] = False

    def __post_init__(self) -> None:
        if (name := canonical_code(device_named(self.device), self.code)) != self.code:
            raise BadValueError(f"the {self.device} {quoted(self.code)} is written {quoted(name)}.")
        if self.radial and not self.stick:
            raise BadValueError(f'{self.device} {self.code} is not a stick; remove "radial".')

    def __str__(self) -> str:
        """The binding as the file has it, such as "pad_axis LeftY scale -1 dead_zone 0.2 radial"."""
        words = [str(self.device), self.code]
        for option, value, usual in (("scale", self.scale, 1), ("dead_zone", self.dead_zone, 0)):
            if value != usual:
                # repr gives the fewest digits that read back as the very same float.
                words += [option, repr(float(value)).removesuffix(".0")]
        return " ".join([*words, "radial"] if self.radial else words)

    @property
    def stick(self) -> str | None:
        """The stick that this binding reads, "Left" or "Right", or None if it reads none."""
        return stick_of(self.device, self.code)

    @property
    def two_way(self) -> bool:
        """Whether the source moves both ways, as a stick, mouse or wheel does, unlike a key or trigger."""
        return Device(self.device).relative or self.stick is not None


class Control(Settings, frozen=True):
    """A named action, which is held or not, or a named axis, which is a number, with its bindings."""

    name: str
    """The control's name. It is in lower case, so that a file edited by hand may use any case."""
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
        """The indices of the bindings that can push an axis in `direction`, 1 or -1. An action gives all."""
        return [
            slot
            for slot, binding in enumerate(self.bindings)
            if self.kind == "action" or binding.two_way or sign(binding.scale) == sign(direction)
        ]


def sign(value: float) -> int:
    return -1 if value < 0 else 1

"""The saved description of a clip that is made by editing another."""

from typing import Annotated

from cinder._schema import Name, Settings, about, number


class ClipEdit(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A new clip that is made from another as the character loads. No file is changed."""

    name: Annotated[Name, about("The name of the new clip")]
    source: Annotated[Name, about("The clip that the new one is made from")]
    start: Annotated[float, number(0, 1e6, "Where the new clip begins, from the source's first key", "s")] = (
        0.0
    )
    end: (
        Annotated[float, number(0, 1e6, "Where the new clip ends; by default at the source's end", "s")]
        | None
    ) = None
    mirror: Annotated[bool, about("Swap left and right")] = False
    in_place: Annotated[bool, about("Take out the steady travel over the ground")] = False
    no_rise: Annotated[bool, about("Take out the rise of a jump, which a controller supplies")] = False
    loop: Annotated[bool, about("Keep only the best loop between start and end, and close its seam")] = False

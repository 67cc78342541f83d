"""What is selected in the scene, and the tool that acts on it. Neither is saved."""

from dataclasses import dataclass, field
from typing import Literal

Tool = Literal["select", "move", "rotate", "scale"]

PLAYER = None
"""Stands in a selection for the player, which is no entity and has no ID."""


@dataclass
class Selection:
    """The selected entities, and the settings of the gizmo that moves them."""

    ids: tuple[str | None, ...] = ()
    """Entity IDs, or `PLAYER`. The last is the one that the Inspector shows and the gizmo sits on."""
    renaming: str | None = None
    """The ID of the entity whose name is being typed in the Outliner."""
    prefab_being_edited: str | None = None
    """The ID of the root of the instance whose every change goes to its prefab."""
    tool: Tool = "select"
    local_axes: bool = False
    snapping: bool = False
    snap_steps: dict[Tool, float] = field(
        default_factory=lambda: {"move": 0.25, "rotate": 15.0, "scale": 0.1}
    )
    """In metres, in degrees, and as a factor."""

    @property
    def entities(self) -> list[str]:
        """The selected IDs, without the player."""
        return [id for id in self.ids if id is not PLAYER]

    def toggle(self, id: str | None) -> None:
        """Adds an entity to the selection, or removes it if it is selected already."""
        others = tuple(each for each in self.ids if each != id)
        self.ids = others if id in self.ids else (*others, id)

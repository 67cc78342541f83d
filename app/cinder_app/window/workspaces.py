"""The workspaces, and how each docks the panels until the user moves them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Area = Literal["centre", "left", "upper right", "lower right", "bottom", "floating"]


@dataclass(frozen=True)
class Workspace:
    """A default layout for one kind of work."""

    name: str
    purpose: str
    tabs: Mapping[Area, tuple[str, ...]] = field(default_factory=dict)
    """The panels that it shows in each area, the front one first. With none, it shows every usual panel."""
    moved: Mapping[Area, Area] = field(default_factory=dict)
    """For each area that it lacks, the one that takes its panels when they are opened."""
    side: tuple[float, float] = (0.24, 21)
    """The width of a side: a share of the window's, and at most so many ems."""
    bottom: tuple[float, float] = (0.335, 16.5)
    """The height of the bottom, likewise."""
    upper_share: float = 0.48
    """The share of the right side that its upper area has."""
    has_wide_bottom: bool = False
    """Whether the bottom runs under the sides too."""


WORKSPACES = (
    Workspace("Play", "Play the character, and tune how it moves"),
    Workspace(
        "Animate",
        "The graph and its blend trees, beside the character",
        {
            "centre": ("Graph", "Moves", "Clip tools", "Fit", "Assets"),
            "upper right": ("Preview", "Viewport"),
            "lower right": ("Animator", "Timeline", "Input", "Log"),
        },
        {"left": "lower right", "bottom": "lower right"},
        side=(0.335, math.inf),
        bottom=(0.335, math.inf),
        upper_share=0.63,
    ),
    Workspace(
        "Sound",
        "The mixer and the impacts, under and beside the game",
        {
            "centre": ("Viewport", "Graph"),
            "upper right": ("Impacts", "Inspector", "Outliner"),
            "bottom": ("Mixer", "Timeline", "Log"),
        },
        {"left": "upper right", "lower right": "upper right"},
        side=(0.54, math.inf),
        bottom=(0.46, math.inf),
        has_wide_bottom=True,
    ),
    Workspace(
        "Level",
        "A large view of the scene, between its entities and their settings",
        {"centre": ("Viewport", "Assets"), "left": ("Outliner",), "upper right": ("Inspector", "Log")},
        {"lower right": "upper right"},
        side=(0.22, 21),
    ),
)

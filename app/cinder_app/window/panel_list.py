"""Every panel, in the order of their tabs. The first of each area starts in front.

A panel has a `title` and `draw(editor)`, which runs only while it can be seen. It may also have:

- `update(editor)`, once a frame, seen or not;
- `commands(editor)`, a list of `Command`, asked for only when a menu is open or a key is pressed;
- `dropped(editor, event)`, which says whether it took a file that was dropped on the window;
- `close()`, as the program ends.

Panels outlive projects: opening another one hands them another `Editor`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from imgui_bundle import imgui

from cinder_panels.animator import AnimatorPanel
from cinder_panels.assets import AssetsPanel
from cinder_panels.character.panel import CharacterPanel
from cinder_panels.fit.bone_map import BoneMapPanel
from cinder_panels.fit.clip_tools import ClipToolsPanel
from cinder_panels.fit.panel import FitPanel
from cinder_panels.graph import GraphPanel
from cinder_panels.impacts import ImpactsPanel
from cinder_panels.input import InputPanel
from cinder_panels.log import LogPanel
from cinder_panels.mixer import MixerPanel
from cinder_panels.resources import ResourcesPanel
from cinder_panels.scene import InspectorPanel, LayersPanel, OutlinerPanel
from cinder_panels.state.editor import Editor
from cinder_panels.timeline import TimelinePanel
from cinder_panels.timing import TimingPanel
from cinder_panels.viewport.panel import ViewportPanel
from cinder_panels.whatif import WhatIfPanel

Area = Literal["centre", "left", "upper right", "lower right", "bottom", "floating"]


class Panel(Protocol):
    title: str

    def draw(self, editor: Editor) -> None: ...


@dataclass(frozen=True)
class Entry:
    make: Callable[[], Panel]
    area: Area
    flags: int = 0
    shown: bool = True


_NO_BAR = imgui.WindowFlags_.no_scrollbar
_STILL = _NO_BAR | imgui.WindowFlags_.no_scroll_with_mouse
_APART = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_docking

PANELS = (
    Entry(ViewportPanel, "centre", _STILL),
    Entry(AssetsPanel, "centre"),
    Entry(GraphPanel, "centre", _NO_BAR),
    Entry(ClipToolsPanel, "centre", _STILL),
    Entry(CharacterPanel, "left"),
    Entry(InspectorPanel, "left"),
    Entry(FitPanel, "left"),
    Entry(AnimatorPanel, "upper right"),
    Entry(OutlinerPanel, "upper right"),
    Entry(WhatIfPanel, "lower right"),
    Entry(InputPanel, "lower right"),
    Entry(TimelinePanel, "bottom", _STILL),
    Entry(MixerPanel, "bottom"),
    Entry(ImpactsPanel, "bottom"),
    Entry(LogPanel, "bottom"),
    Entry(ResourcesPanel, "bottom"),
    Entry(TimingPanel, "bottom"),
    Entry(LayersPanel, "bottom", shown=False),
    Entry(BoneMapPanel, "floating", _STILL | _APART, shown=False),
)

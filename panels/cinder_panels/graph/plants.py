"""A clip's sync markers: when each foot comes down, and when it lifts."""

from imgui_bundle import imgui

from cinder.anim import Leaf, Plant
from cinder_panels import widgets
from cinder_panels.graph import edits
from cinder_panels.graph.context import GraphContext
from cinder_panels.state.document import KeyPath
from cinder_panels.widgets import controls, fields, theme

_MOST_PLANTS = 256
_USUAL_LENGTH = 0.35


def draw(context: GraphContext, path: KeyPath, leaf: Leaf) -> None:
    """Draws a row for each of a clip's sync markers, and the button that adds one."""
    controls.heading("Foot plants (sync markers)")
    foot, gap = widgets.em(5), imgui.get_style().item_spacing.x
    width = min((controls.room() - foot - controls.square()) / 2 - gap, widgets.em(12))
    if leaf.plants:
        moment = "The moment in the clip, from 0 to 1, at which the foot"
        controls.column_headings(
            ("Foot", foot, "The foot that is planted."),
            ("Lands at", width, f"{moment} comes down."),
            ("Lifts at", width, f"{moment} leaves the ground."),
        )
    feet: list[str | int] = ["left", "right", *range(3, len(context.graph.planting.legs) + 1)]
    for index, plant in enumerate(leaf.plants):
        at = (*path, "plants", index)
        chosen = controls.choice(
            fields.mark_name((*at, "foot")), _named(plant.foot), list(map(_named, feet)), foot, theme.TEXT
        )
        if chosen is not None:
            context.set((*at, "foot"), feet[chosen], "Change a plant's foot")
        for edge in ("down", "up"):
            imgui.same_line()
            name = fields.mark_name((*at, edge))
            moved = widgets.slider(name, getattr(plant, edge), (0, 1), "%.2f", width)
            if moved is not None:
                context.doc.edit((*at, edge), min(max(moved, 0), 1), "Move a foot plant", (*at, edge))
        imgui.same_line()
        if controls.icon(controls.NO, f"delete plant {index}", "Remove this foot plant."):
            context.set((*path, "plants"), edits.without(leaf.plants, index), "Remove a foot plant")
    tip = "A plant locks the foot while it is down. Clips whose feet take turns are also kept in step."
    if len(leaf.plants) < _MOST_PLANTS and widgets.button("Add a foot plant", "add plant", tip=tip):
        context.set((*path, "plants"), (*leaf.plants, _following(leaf.plants)), "Add a foot plant")


def _named(foot: str | int) -> str:
    return foot if isinstance(foot, str) else f"leg {foot}"


def _following(plants: tuple[Plant, ...]) -> Plant:
    """Returns a plant to add: the other foot's, half a cycle after the last."""
    last = plants[-1] if plants else Plant("right", 0.5, 0.5 + _USUAL_LENGTH)
    down, up = (round((each + 0.5) % 1, 3) for each in (last.down, last.up))
    return Plant("left" if last.foot == "right" else "right", down, up)

"""The Springs section of the Fit panel's React page: the player's spring chains and their colliders."""

from collections.abc import Callable, Hashable

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder.anim import SpringChain, SpringCollider
from cinder.fit import suggest_springs
from cinder.project import Player, set_value
from cinder_panels import widgets
from cinder_panels.fit.body import pick_button
from cinder_panels.fit.bones import Bones
from cinder_panels.scene.form import Form
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.fitting import Bone, BonePick, Fitting
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls, fields, theme

_SPRINGS = ("player", "springs")
_ROWS = {
    "chains": ("stiffness", "drag", "headwind", "gravity", "radius"),
    "colliders": ("radius", "position", "end"),
}


class SpringsSection:
    """Adds, tunes and removes chains and colliders, and offers those that the bones' names suggest."""

    def __init__(self, doc: OpenDocument, fitting: Fitting, window: WindowRequests) -> None:
        self._doc = doc
        self._fitting = fitting
        self._window = window
        self._open: tuple[str, int] | None = None
        """The chain or collider whose settings show."""
        self._offer: tuple[object, tuple[Bone, ...]] = None, ()

    def draw(self, bones: Bones) -> None:
        """Draws the switches, and then the chains and the colliders."""
        doc, own = self._doc, self._doc.current.player.springs
        fields.row(doc, (*_SPRINGS, "enabled"), "Swings")
        fields.row(doc, (*_SPRINGS, "strength"), "Strength")
        if stated := len(bones.model.spring_chains):
            fields.row(doc, (*_SPRINGS, "from_file"), f"The file's {stated}")
        if offered := self._offered(bones, doc.current.player):
            names = ", ".join(map(bones.label, offered))
            text = widgets.elided(f"Swing {names}", controls.room() - widgets.em(1))
            tip = f"Add a chain for {names}, guessed from the names, with colliders for the body."
            if widgets.button(text, "suggest springs", width=controls.room(), tip=tip, on=True):
                doc.edit(
                    _SPRINGS, suggest_springs(bones.model, doc.current.player), "Add the suggested springs"
                )
        half = (controls.room() - imgui.get_style().item_spacing.x) / 2
        self._add_button("chains", "Chain", SpringChain, half)
        imgui.same_line()
        self._add_button("colliders", "Collider", SpringCollider, half)
        for kind in _ROWS:
            items = getattr(own, kind)
            for index, item in enumerate(items):
                if self._draw_item(bones, kind, index, item):
                    doc.edit((*_SPRINGS, kind), items[:index] + items[index + 1 :], f"Remove the {kind[:-1]}")
                    self._open = self._fitting.picking = None
                    return

    def _offered(self, bones: Bones, player: Player) -> tuple[Bone, ...]:
        """The bones of the suggested chains. Finding them reads the whole skin, so a drag must not."""
        own = player.springs
        key = bones, own.from_file, [chain.bone for chain in own.chains], player.fit
        if key != self._offer[0]:
            self._offer = (
                key,
                tuple(c.bone for c in suggest_springs(bones.model, player).chains[len(own.chains) :]),
            )
        return self._offer[1]

    def _add_button(self, kind: str, title: str, make: Callable[..., object], width: float) -> None:
        def add(bone: Bone) -> None:
            items = getattr(self._doc.current.player.springs, kind)
            self._doc.edit((*_SPRINGS, kind), (*items, make(bone=bone)), f"Add a {title.lower()}")
            self._open = kind, len(items)

        fitting, name = self._fitting, f"add {kind[:-1]}"
        is_on = bool(fitting.picking and fitting.picking.name == name)
        tip = f"Add a {title.lower()} on the bone that you click next, in the viewport."
        if widgets.button(f"{icons.ICON_FA_PLUS} {title}", name, width=width, tip=tip, on=is_on):
            fitting.picking = None if is_on else BonePick(name, f"the new {title.lower()}", add)
            self._window.show_panel("Viewport")

    def _draw_item(self, bones: Bones, kind: str, index: int, item: SpringChain | SpringCollider) -> bool:
        """Returns whether it is to be removed."""
        doc, path, is_open = self._doc, (*_SPRINGS, kind, index), self._open == (kind, index)
        arrow = icons.ICON_FA_CARET_DOWN if is_open else icons.ICON_FA_CARET_RIGHT
        text = f" {arrow}  {'Chain from' if kind == 'chains' else 'Collider on'} {bones.label(item.bone)}"
        name, width = f"{kind[:-1]} {index}", controls.room() - controls.square()
        if widgets.button(text, name, width=width, align=0, on=is_open):
            self._open = None if is_open else (kind, index)
        imgui.same_line()
        is_removed = controls.icon(controls.TRASH, f"remove {name}", "Remove it.")
        if not is_open:
            return is_removed

        def move_to(bone: Bone) -> None:
            doc.edit((*path, "bone"), bone, f"Move the {kind[:-1]} to another bone")

        def change(place: KeyPath, value: Callable[[], object], label: str, gesture: Hashable) -> None:
            doc.try_edit(label, lambda: set_value(doc.current, place, value()), gesture)

        imgui.push_id(name)
        width = (
            widgets.row_label("Bone", controls.room() * 0.44 / widgets.em()) - imgui.get_frame_height() - 2
        )
        labels, color = list(bones.options), theme.RED if bones.find(item.bone) is None else theme.TEXT
        if (
            picked := controls.choice("spring bone", bones.label(item.bone), labels, width, color)
        ) is not None:
            move_to(bones.options[labels[picked]])
        pick_button(self._fitting, self._window, name, f"the {kind[:-1]}", move_to)
        Form(change, lambda _: None, lambda _, name: name or "").rows(path, item, only=_ROWS[kind])
        imgui.pop_id()
        imgui.spacing()
        return is_removed

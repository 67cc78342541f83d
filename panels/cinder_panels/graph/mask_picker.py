"""A layer's mask as the skeleton's tree, with a checkbox for each bone."""

from collections.abc import Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder_panels import widgets
from cinder_panels.fit.bones import Bones, own_map
from cinder_panels.graph import edits, forms
from cinder_panels.graph.context import GraphContext
from cinder_panels.preview import masks
from cinder_panels.widgets import controls, rows, theme

_INDENT = 0.55  # ems
_ROOM_FOR_NAMES = 9  # ems; a deep skeleton is indented less, so as to leave this much


class MaskPicker:
    """Draws the mask of the layer on show, and has the preview paint it on the model."""

    def __init__(self) -> None:
        self._search = ""
        self._folded: set[int] = set()
        self._bones: Bones | None = None
        self._parents: dict[int, int] = {}
        """The nearest listed ancestor of each listed bone, or -1. The bones are in their rows' order."""
        self._depths: dict[int, int] = {}

    def draw(self, context: GraphContext, bones: Bones) -> None:
        """Draws the presets, the search field and the tree, in the height that is left."""
        if bones is not self._bones:
            self._list(bones)
        skeleton, layer = bones.model.rig.skeleton, context.layer
        flags = masks.moved_bones(skeleton, layer)
        context.preview.wanted.mask = layer
        controls.heading(f"Mask: {sum(flags[bone] for bone in self._parents)} of {len(self._parents)} bones")
        _unknown_bones(context)
        self._draw_presets(context, bones)
        if (typed := widgets.text_field("mask search", self._search, -1, "Search the bones")) is not None:
            self._search = typed
        height = max(imgui.get_content_region_avail().y, widgets.em(9))
        if imgui.begin_child("bones", (0, height)):
            imgui.push_style_var_y(imgui.StyleVar_.frame_padding, 1)
            imgui.push_style_var(imgui.StyleVar_.item_spacing, (3, 2))
            self._draw_tree(context, bones, flags)
            imgui.pop_style_var(2)
        imgui.end_child()

    def _list(self, bones: Bones) -> None:
        parents, listed = bones.model.rig.skeleton.parents, set(bones.joints)
        nearest: list[int] = []
        children: dict[int, list[int]] = {}
        for bone, parent in enumerate(parents):
            nearest.append(parent if parent in listed or parent < 0 else nearest[parent])
            if bone in listed:
                children.setdefault(nearest[bone], []).append(bone)
        self._bones, self._parents, self._depths, self._folded = bones, {}, {}, set()
        waiting = children.get(-1, [])[::-1]
        while waiting:
            bone = waiting.pop()
            self._parents[bone], self._depths[bone] = nearest[bone], self._depths.get(nearest[bone], -1) + 1
            waiting += children.get(bone, [])[::-1]

    def _draw_presets(self, context: GraphContext, bones: Bones) -> None:
        skeleton, count = bones.model.rig.skeleton, len(bones.labels)
        presets = {"All": [True] * count, "None": [False] * count}
        mapped = own_map(context.doc.current.player.fit)
        spine = next((mapped[slot].bone for slot in ("spine", "chest") if slot in mapped), None)
        if spine is not None and (top := bones.find(spine)) is not None:
            presets["Upper body"] = masks.with_branch(skeleton, presets["None"], top, True)
            presets["Legs"] = masks.with_branch(skeleton, presets["All"], top, False)
        now = list(masks.moved_bones(skeleton, context.layer))
        for index, (name, flags) in enumerate(presets.items()):
            if index:
                controls.wrap_for(name)
            if widgets.button(name, f"mask {name.lower()}", on=flags == now):
                _set(context, bones, flags)

    def _draw_tree(self, context: GraphContext, bones: Bones, flags: Sequence[bool]) -> None:
        wanted, hidden, mixed = self._search.casefold(), set[int](), set[int]()
        for bone, parent in self._parents.items():
            if parent in hidden or parent in self._folded:
                hidden.add(bone)
        for bone, parent in reversed(self._parents.items()):
            if parent >= 0 and (bone in mixed or flags[bone] != flags[parent]):
                mixed.add(parent)
        shown = [
            bone
            for bone in self._parents
            if (wanted in bones.labels[bone].casefold() if wanted else bone not in hidden)
        ]
        if not shown:
            widgets.note("No bone has that name.")
        branches, side, start = (
            set(self._parents.values()),
            imgui.get_frame_height(),
            imgui.get_cursor_pos_x(),
        )
        spare = max(controls.room() - widgets.em(_ROOM_FOR_NAMES), 0)
        indent = 0 if wanted else min(widgets.em(_INDENT), spare / max(*self._depths.values(), 1, 1))
        for row in rows.visible(len(shown)):
            bone, label = shown[row], bones.labels[shown[row]]
            imgui.push_id(bone)
            imgui.set_cursor_pos_x(start + self._depths[bone] * indent)
            at = imgui.get_cursor_screen_pos()
            if imgui.invisible_button("fold", (side * 0.7, side)):
                self._folded ^= {bone}
            if bone in branches and not wanted:
                widgets.mark(f"mask fold {label}")
                arrow = icons.ICON_FA_CARET_RIGHT if bone in self._folded else icons.ICON_FA_CARET_DOWN
                widgets.draw_text(arrow, at.x + side * 0.35, at.y + 1, theme.DIM, 0.5)
            imgui.same_line()
            text = widgets.as_label(widgets.elided(label, controls.room() - side * 1.4))
            is_mixed = bone in mixed and bone in self._folded
            imgui.push_item_flag(imgui.ItemFlags_.mixed_value, is_mixed)
            with widgets.colors(text=theme.TEXT if flags[bone] else theme.DIM):
                changed, value = imgui.checkbox(f"{text}###bone", flags[bone])
            imgui.pop_item_flag()
            widgets.mark(f"mask bone {label}")
            if imgui.is_item_hovered():
                context.preview.wanted.bone = bone
                widgets.tooltip(label, "Click for this bone and all under it, and Ctrl+click for it alone.")
            if changed and imgui.get_io().key_ctrl:
                _set(context, bones, [value if each == bone else flag for each, flag in enumerate(flags)])
            elif changed:
                _set(context, bones, masks.with_branch(bones.model.rig.skeleton, flags, bone, value))
            imgui.pop_id()


def _set(context: GraphContext, bones: Bones, flags: Sequence[bool]) -> None:
    skeleton = bones.model.rig.skeleton
    context.change_layer("Change a mask", lambda layer: masks.with_moved_bones(skeleton, layer, flags))


def _unknown_bones(context: GraphContext) -> None:
    """Draws the problem of each listed bone that the model lacks, since the tree has no row for it."""
    for key, listed in (("mask", context.layer.mask), ("exclude", context.layer.exclude)):
        for number in range(len(listed)):
            if context.problems_under(path := (*context.path, key, number)):
                forms.complaints(context, path)
                if widgets.button("Remove it from the mask", f"delete {key} {number}"):
                    context.set(path[:-1], edits.without(listed, number), "Change a mask")

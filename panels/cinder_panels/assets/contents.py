"""The lists of what a model holds: its clips, skeleton and morphs, and its import report."""

from imgui_bundle import imgui

from cinder import printable
from cinder.anim import RigPose
from cinder_panels import widgets
from cinder_panels.assets.picture import bone_name
from cinder_panels.widgets import rows, theme
from cinder_panels.widgets.model_preview import ModelPreview

_FEW_CLIPS = 12
_NOTE_COLORS = {"missing": theme.RED, "corrected": theme.AMBER, "ignored": theme.BLUE}


def draw_clips(preview: ModelPreview, wanted: str) -> str:
    """Draws the list of clips, and returns the text that it is now filtered by."""
    clips = preview.model.rig.clips
    if len(clips) > _FEW_CLIPS:
        imgui.set_next_item_width(-1)
        wanted = imgui.input_text_with_hint("##filter", f"Find among {len(clips)} clips", wanted)[1]
        widgets.mark("asset filter")
    else:
        wanted = ""
    found = [index for index, clip in enumerate(clips) if wanted.casefold() in clip.name.casefold()]
    imgui.begin_child("clips")
    if rows.row("Rest pose", "asset rest pose", on=preview.clip is None):
        preview.choose(None)
    for index in (found[row] for row in rows.visible(len(found))):
        start, end = preview.spans[index]
        name, chosen = printable(clips[index].name), index == preview.clip_index
        if rows.row(name, f"asset clip {index}", on=chosen, aside=f"{end - start:.2f} s"):
            preview.choose(index)
            preview.playing = True
    if not clips:
        widgets.note('It has no animation clips. "Add clips…" takes them from another file.')
    imgui.end_child()
    return wanted


def draw_skeleton(preview: ModelPreview) -> None:
    """Draws the model's nodes as a tree. A click picks one out in the picture."""
    nodes, joints, skins = len(preview.depths), len(preview.joints), len(preview.model.skins)
    widgets.note(
        f"{nodes} nodes; {joints} are joints of {skins} skin{'s' * (skins != 1)}."
        if skins
        else f"{nodes} nodes, and no skin."
    )
    imgui.begin_child("bones")
    deepest = imgui.get_content_region_avail().x / 2
    for bone in rows.visible(nodes):
        indent = min(widgets.em(0.55) * preview.depths[bone], deepest)
        color = theme.TEXT if bone in preview.joints or not skins else theme.DIM
        chosen = bone == preview.bone
        if rows.row(bone_name(preview, bone), f"asset bone {bone}", on=chosen, indent=indent, color=color):
            preview.bone = None if chosen else bone
    imgui.end_child()


def draw_morphs(preview: ModelPreview, pose: RigPose) -> None:
    """Draws a slider for each morph target."""
    model, skeleton = preview.model, preview.model.rig.skeleton
    if not skeleton.morphs:
        widgets.note("It has no morph targets (blend shapes).")
        return
    imgui.begin_disabled(not preview.morphs)
    if widgets.button("Reset the weights", "asset morphs reset", tip="Let the clip set the weights again."):
        preview.morphs.clear()
    imgui.end_disabled()
    imgui.begin_child("morphs")
    width = imgui.get_content_region_avail().x
    for node, span in skeleton.morph_ranges().items():
        widgets.note(bone_name(preview, skeleton.nodes.index(node)))
        for target in rows.visible(len(model.morph_names[node])):
            index, name = span.start + target, printable(model.morph_names[node][target])
            imgui.align_text_to_frame_padding()
            imgui.text_unformatted(widgets.elided(name, width / 2 - widgets.em(0.3)))
            widgets.tooltip(name)
            imgui.same_line(width / 2)
            imgui.set_next_item_width(-1)
            with widgets.colors(slider_grab=theme.EMBER if index in preview.morphs else theme.HOVER):
                changed, weight = imgui.slider_float(f"##{index}", float(pose.morphs[index]), 0, 1, "%.2f")
            widgets.mark(f"asset morph {index}")
            if changed:
                preview.morphs[index] = min(max(weight, -10), 10)
    imgui.end_child()


def draw_report(preview: ModelPreview) -> None:
    """Draws the model's size, and what its import corrected, ignored or missed."""
    model = preview.model
    imgui.begin_child("report")
    triangles = sum(len(part.triangles) for part in model.parts)
    size = " x ".join(f"{side:.3g}" for side in preview.high - preview.low)
    widgets.note(printable(model.path))
    widgets.note(f"{triangles:,} triangles; {size} m", theme.TEXT)
    imgui.separator()
    for index, note in enumerate(model.report):
        widgets.note(note.kind.capitalize(), _NOTE_COLORS[note.kind])
        widgets.mark(f"asset note {index}")
        widgets.note(note.text, theme.TEXT)
    if not model.report:
        widgets.note("Nothing was corrected, ignored or missing.", theme.GREEN)
    imgui.end_child()

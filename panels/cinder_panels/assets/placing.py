"""Puts a model in the scene as a level or a prop, and edits those that are there."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np
from imgui_bundle import imgui

from cinder import printable
from cinder.physics import BodySettings, Motion
from cinder.project import Entity, PlacedModel, set_value
from cinder_panels import fields, theme, widgets
from cinder_panels.assets.jobs import Finish, Jobs, Progress
from cinder_panels.assets.preview import Preview
from cinder_panels.editor import Editor, KeyPath

# Anything longer than these, in metres, was made in centimetres.
_LONGEST_PROP, _LONGEST_LEVEL = 25.0, 2500.0
_GAP = 1.0
_PROP_DROP, _LEVEL_LIFT = 0.3, 0.005  # a level's floor would flicker if it lay just in the ground


def place(editor: Editor, jobs: Jobs, preview: Preview, *, level: bool, then: Callable[[], None]) -> None:
    """Ahead of the player, as an edit of the document."""
    size, middle = preview.high - preview.low, (preview.low + preview.high) / 2
    scale = 0.01 if size.max() > (_LONGEST_LEVEL if level else _LONGEST_PROP) else 1.0
    ahead = np.array([-np.sin(editor.follow.heading), 0, -np.cos(editor.follow.heading)])
    spot = editor.sim.player.position + ahead * (_GAP + scale * np.abs(ahead) @ size / 2)
    spot += (0, _LEVEL_LIFT if level else _PROP_DROP, 0) - scale * np.array(
        [middle[0], preview.low[1], middle[2]]
    )
    sound = "stone_ground" if level else "wood_prop"
    name = printable(preview.model.path.stem)[:100]

    def entities(editor: Editor) -> tuple[Entity, ...]:
        document = editor.document
        taken = {entity.id for entity in document.entities}
        ids = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        path = editor.project.asset_of(preview.model.path)
        x, y, z = spot.round(3).tolist()
        entity = Entity(
            id=next(id for id in ids if id not in taken),
            position=(x, y, z),
            model=PlacedModel(path=path, scale=scale, collider="mesh" if level else "hull"),
            body=BodySettings(motion=Motion.STATIC if level else Motion.DYNAMIC),
            material=next((each.id for each in document.audio.materials if each.id == sound), None),
        )
        return (*document.entities, entity)

    def finish(editor: Editor) -> None:
        shrunk = " It seems to be in centimetres, so its scale is 0.01." if scale != 1 else ""
        editor.tell(f"Placed {name} ahead of the player.{shrunk} Move it under Assets > Placed.")
        _edit(editor, ("entities",), entities(editor), f"Place {name}")
        then()

    def work(progress: Progress) -> Finish:
        progress(0.5, "Making its collider")
        editor.sim.preload(set_value(editor.document, "entities", entities(editor)), preview.model)
        return finish

    jobs.add(name, work)


class PlacedList:
    """The project's placed models and the player's files of clips."""

    def __init__(self) -> None:
        self._typing: tuple[KeyPath, list[float]] | None = None

    def draw(self, editor: Editor) -> None:
        entities, clips = editor.document.entities, editor.document.player.clips
        imgui.begin_child("placed")
        for entity in entities:
            if entity.model is None:
                continue
            kind = "level" if entity.model.collider == "mesh" else "prop"
            if _removable(f"{entity.id} ({kind})", f"asset remove {entity.id}"):
                others = tuple(each for each in entities if each is not entity)
                _edit(editor, ("entities",), others, f"Remove {entity.id}")
                break
            self._numbers(editor, "Position", ("entities", entity.id, "position"), entity.position)
            self._numbers(editor, "Angles", ("entities", entity.id, "angles"), entity.angles)
            self._numbers(editor, "Scale", ("entities", entity.id, "model", "scale"), [entity.model.scale])
            imgui.separator()
        for index, file in enumerate(clips):
            if _removable(f"Clips: {editor.project.path_of(file).name}", f"asset remove clips {index}"):
                _edit(editor, ("player", "clips"), clips[:index] + clips[index + 1 :], "Remove clips")
        if not clips and not any(entity.model for entity in entities):
            widgets.note(
                "Levels, props and the player's extra clips are listed here, and saved with the project."
            )
        imgui.end_child()

    def _numbers(self, editor: Editor, label: str, path: KeyPath, values: Sequence[float]) -> None:
        """Applied when the typing ends, since each change builds the collider again."""
        imgui.align_text_to_frame_padding()
        widgets.colored(label, theme.DIM)
        imgui.same_line(widgets.em(4.2))
        imgui.set_next_item_width(-1)
        imgui.push_id(fields.mark_name(path))
        if len(values) == 1:
            changed, single = imgui.input_float("##value", values[0], format="%g")
            typed = [single]
        else:
            changed, typed = imgui.input_float3("##value", list(values), format="%g")
        imgui.pop_id()
        widgets.mark(fields.mark_name(path))
        if changed:
            self._typing = (path, [widgets.typed(each) for each in typed])
        if imgui.is_item_deactivated_after_edit() and self._typing and self._typing[0] == path:
            numbers, self._typing = self._typing[1], None
            _edit(editor, path, numbers[0] if len(numbers) == 1 else tuple(numbers), f"{label} of {path[1]}")


def _removable(text: str, name: str) -> bool:
    button_width = widgets.em(4.6)
    room = imgui.get_content_region_avail().x - button_width
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(widgets.fitted(printable(text), room - widgets.em(0.3)))
    imgui.same_line(room)
    return widgets.button("Remove", name, width=button_width)


def _edit(editor: Editor, path: KeyPath, value: object, label: str) -> None:
    editor.edit(path, value, label)
    editor.view.single_steps = 1  # so that it shows while paused

"""The Clip tools panel: makes a new clip by trimming, mirroring, holding in place and looping another."""

from functools import partial

from imgui_bundle import ImVec2, imgui
from msgspec.structs import replace

from cinder import printable
from cinder.anim import ClipEdit, Rig
from cinder.project import Player
from cinder.render import Renderer
from cinder_panels import widgets
from cinder_panels.fit.clip_preview import ClipPreview
from cinder_panels.fit.range_bar import SHORTEST, RangeBar
from cinder_panels.fit.status import draw_problem
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import FitRequest, Fitting
from cinder_panels.state.naming import free_name
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls, theme

_SWITCHES = {
    "mirror": ("Mirror", "mirrored", "Swap left and right."),
    "in_place": ("In place", "in place", "Remove the root motion: the steady travel over the ground."),
    "no_rise": ("No rise", "no rise", "Remove a jump's vertical root motion, which the controller supplies."),
    "loop": (
        "Find the best loop",
        "loop",
        "Keep only the cycle that loops best within the range, and close its seam.",
    ),
}
"""For each field of a `ClipEdit`: its title, what it adds to the suggested name, and its tip."""
_LABEL = 3.6
_LONGEST_NAME = 200


class ClipToolsPanel(Panel):
    """Makes new clips for the player from those that it has."""

    title = "Clip tools"

    def __init__(
        self,
        doc: OpenDocument,
        view: ViewportState,
        fitting: Fitting,
        renderer: Renderer,
        notices: Notices,
        window: WindowRequests,
    ) -> None:
        self._doc = doc
        self._view = view
        self._fitting = fitting
        self.preview, self._bar = ClipPreview(doc, view, renderer, notices, window), RangeBar()
        self._draft = ClipEdit(name="New", source="")
        self._editing: str | None = None
        """The name of the made clip that the draft is to replace."""
        self._typed = ""
        """The name that the user typed. Without one, a name is made from the settings."""

    def update(self) -> None:
        self.preview.update()

    def close(self) -> None:
        self.preview.jobs.close()

    def draw(self) -> None:
        rig, player = self._view.player.model.rig, self._doc.current.player
        draw_problem(self._fitting, "clip tools")
        made = [each.name for each in player.clip_edits]
        if self._editing not in made:
            self._editing = None
        # Clips are made in order, with the fit's last, and each can be made only from those before it.
        later = made[made.index(self._editing) :] if self._editing else []
        later += [each.name for each in player.fit.clip_edits] if player.fit else []
        sources = [clip.name for clip in rig.clips if clip.name not in later]
        if not sources:
            widgets.note("The player has no clips. Add some on the Fit panel's Clips page.")
            return
        if self._draft.source not in sources:
            walks = (clip.clip for clip in (player.fit.clips if player.fit else ()) if clip.role == "walk")
            self._begin(next((name for name in walks if name in sources), sources[0]))

        room, gap = imgui.get_content_region_avail(), imgui.get_style().item_spacing.x
        width = room.x - gap - min(widgets.em(19), room.x * 0.48)
        size = ImVec2(width, room.y - 2 * imgui.get_frame_height_with_spacing())
        if min(size.x, size.y) < 8:
            return
        imgui.begin_group()
        self._draw_picture(rig, size)
        imgui.end_group()
        imgui.same_line()
        imgui.begin_child("settings")
        self._draw_settings(rig, sources)
        self._draw_buttons(rig)
        self._draw_made()
        imgui.end_child()

    def _begin(self, source: str) -> None:
        self._draft, self._typed, self._editing = ClipEdit(name="New", source=source), "", None

    def _length(self, rig: Rig) -> float:
        source = rig.clips[rig.clip_index(self._draft.source)]
        return source.end - source.start

    def _span(self, rig: Rig) -> tuple[float, float]:
        length, draft = self._length(rig), self._draft
        return min(draft.start, length), length if draft.end is None else min(draft.end, length)

    def _trim(self, rig: Rig, start: float, end: float) -> None:
        self._draft = replace(self._draft, start=start, end=None if end >= self._length(rig) else end)

    def _edit(self, rig: Rig) -> ClipEdit:
        draft = self._draft
        said = [word for field, (_, word, _) in _SWITCHES.items() if getattr(draft, field)]
        wanted = " ".join(
            [draft.source[:150], *(said or ["trimmed" if draft.start or draft.end else "copy"])]
        )
        return replace(draft, name=self._typed or free_name(wanted, self._taken(rig)))

    def _taken(self, rig: Rig) -> set[str]:
        return {clip.name for clip in rig.clips if clip.name != self._editing}

    def _draw_picture(self, rig: Rig, size: ImVec2) -> None:
        held, span = self._bar.held, self._span(rig)
        if held is None:
            self.preview.want(rig, self._edit(rig))
        self.preview.draw(self._edit(rig), None if held is None else span[held], size)
        self.preview.draw_scrubber(size.x)
        label = imgui.calc_text_size("Trim").x + imgui.get_style().item_spacing.x
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted("Trim")
        imgui.same_line()
        if (moved := self._bar.draw("clip range", span, self._length(rig), size.x - label)) != span:
            self._trim(rig, *moved)

    def _draw_settings(self, rig: Rig, sources: list[str]) -> None:
        picked = controls.choice(
            "clip source", self._draft.source, sources, widgets.row_label("Clip", _LABEL)
        )
        if picked is not None:
            self._draft = replace(self._draft, source=sources[picked], start=0.0, end=None)
        (start, end), length = self._span(rig), self._length(rig)
        half = (widgets.row_label("Range", _LABEL) - 2) / 2
        if (
            moved := controls.number_box(
                "clip start", start, half, "%.2f s", "The time at which the new clip starts."
            )
        ) is not None:
            self._trim(rig, max(min(moved, end - SHORTEST), 0), end)
        imgui.same_line(0, 2)
        if (
            moved := controls.number_box(
                "clip end", end, half, "%.2f s", "The time at which the new clip ends."
            )
        ) is not None:
            self._trim(rig, start, min(max(moved, start + SHORTEST), length))
        for field, (title, _, tip) in _SWITCHES.items():
            changed, on = imgui.checkbox(title, getattr(self._draft, field))
            widgets.mark(f"clip {field}")
            widgets.tooltip(tip)
            if changed:
                self._draft = replace(self._draft, **{field: on})
        hint = printable(self._edit(rig).name)
        if (
            typed := widgets.text_field("clip name", self._typed, widgets.row_label("Name", _LABEL), hint)
        ) is not None:
            self._typed = typed[:_LONGEST_NAME]

    def _draw_buttons(self, rig: Rig) -> None:
        edit, fitting, result = self._edit(rig), self._fitting, self.preview.result
        refusal = "Another clip has that name." if edit.name in self._taken(rig) else result
        if isinstance(refusal, str):
            widgets.note(refusal[:1].upper() + refusal[1:], theme.RED)
        elif edit.loop and result:
            widgets.note(f"The best loop lasts {self.preview.length:.2f} s.")
        width = controls.room() - (widgets.em(5) if self._editing else 0)
        text = "Working…" if fitting.busy else "Apply" if self._editing else "Add to the player"
        imgui.begin_disabled(isinstance(refusal, str) or fitting.busy)
        if widgets.button(
            text,
            "clip add",
            on=True,
            width=width,
            color=theme.DIM if isinstance(refusal, str) else theme.TEXT,
        ):
            label = f"{'Change' if self._editing else 'Add'} the clip {printable(edit.name)}"
            _request(self._doc, self._fitting, label, self._editing, edit)
            self._begin(edit.source)
        imgui.end_disabled()
        if self._editing:
            imgui.same_line()
            if widgets.button("Cancel", "clip cancel", width=controls.room()):
                self._begin(edit.source)

    def _draw_made(self) -> None:
        player = self._doc.current.player
        if player.clip_edits:
            controls.heading("Clips that you made")
        for index, edit in enumerate(player.clip_edits):
            name, width = printable(edit.name), controls.room() - controls.square()
            tip = f"Made from {printable(edit.source)}. Click to change it."
            if widgets.button(
                f" {name}", f"made {index}", on=edit.name == self._editing, width=width, align=0, tip=tip
            ):
                self._draft, self._typed, self._editing = edit, edit.name, edit.name
            imgui.same_line()
            if controls.icon(controls.TRASH, f"remove made {index}", "Remove it."):
                _request(self._doc, self._fitting, f"Remove the clip {name}", edit.name, None)
        if player.clip_edits:
            widgets.note("Give one a role on the Fit panel's Clips page, or use it in the Graph.")
        fitted = player.fit.clip_edits if player.fit else ()
        if fitted:
            controls.heading("Clips that the fit made")
        for index, edit in enumerate(fitted):
            tip = f"Made from {printable(edit.source)}. Click to begin a clip of your own from its settings."
            if widgets.button(
                f" {printable(edit.name)}", f"loop {index}", width=controls.room(), align=0, tip=tip
            ):
                self._draft, self._typed, self._editing = edit, "", None


def _request(doc: OpenDocument, fitting: Fitting, label: str, old: str | None, new: ClipEdit | None) -> None:
    """Asks for a made clip to be added, replaced or removed. If it has a role, the player is fitted again."""
    player = doc.current.player
    users = [each.name for each in player.clip_edits if each.source == old]
    if users and new is None:
        fitting.problem = f"{printable(users[0])} is made from that clip. Remove it first."
        return
    touched = {old}
    for each in player.clip_edits:
        touched |= {each.name} if each.source in touched else set()
    refit = bool(player.fit and any(clip.clip in touched for clip in player.fit.clips))
    renamed = {
        each.guess: new.name if new else None
        for each in (player.fit.corrections if player.fit and refit else ())
        if each.value == old
    }
    fitting.requests.append(FitRequest(label, renamed, change=partial(_swapped, old, new), refit=refit))


def _swapped(old: str | None, new: ClipEdit | None, player: Player) -> Player:
    edits = [new if each.name == old else each for each in player.clip_edits] + [new] * (old is None)
    kept = (replace(each, source=new.name) if new and each.source == old else each for each in edits if each)
    return replace(player, clip_edits=tuple(kept))

"""The goals on the Solve page: a row for each, and the menu that adds one."""

from dataclasses import dataclass, field
from typing import Literal

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import CinderError, printable
from cinder.project import FieldInfo, Project
from cinder.takes import Goal, Replay, Take, Trial, load_take
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.selection import Selection
from cinder_panels.state.take_list import TakeList
from cinder_panels.text.settings import title
from cinder_panels.text.takes import figure_info, figure_text, figures_of
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.widgets import controls, theme

Relation = Literal["is", "at most", "at least", "between"]

_RELATIONS: dict[Relation, str] = {each: each for each in ("is", "at most", "at least", "between")}
_MOST_GOALS = 32
_MOST_EPISODES = 200


@dataclass(eq=False)
class GoalRow:
    """A goal as it is being edited: a figure with its value or range, or else a place."""

    take: str
    label: str
    figure: FieldInfo | None = None
    land_on: str | None = None
    relation: Relation = "is"
    values: list[float] = field(default_factory=lambda: [0.0, 0.0])
    """The value or the bound, and for "between" the other bound."""

    def goal(self) -> Goal:
        """Returns it as `solve` takes it."""
        if self.figure is None:
            return Goal(land_on=self.land_on, take=self.take)
        name, value = self.figure.name, self.values[0]
        if self.relation == "is":
            return Goal(figure=name, value=value, take=self.take)
        low, high = sorted(self.values) if self.relation == "between" else (value, value)
        return Goal(
            figure=name,
            low=None if self.relation == "at most" else low,
            high=None if self.relation == "at least" else high,
            take=self.take,
        )

    def name(self, looping: str) -> str:
        """Returns its label, with its take if that is not the one that loops."""
        return self.label + f" in {printable(self.take)}" * (self.take != looping)

    def text(self, looping: str) -> str:
        """Returns the whole goal in words, such as "Jump height at most 2 m"."""
        if self.figure is None:
            return self.name(looping)
        low, high = sorted(self.values)
        wanted = {"is": f"of {self.values[0]:g}", "between": f"from {low:g} to {high:g}"}.get(
            self.relation, f"{self.relation} {self.values[0]:g}"
        )
        return f"{self.name(looping)} {wanted} {self.figure.unit}".rstrip()


class GoalList:
    """The goals, which may be of any of the project's takes."""

    def __init__(self, doc: OpenDocument, takes: TakeList, selection: Selection) -> None:
        self._doc, self._takes, self._selection = doc, takes, selection
        self.rows: list[GoalRow] = []
        self._other_takes: dict[str, Trial | Replay | str | None] = {}
        """While the menu is open: the replay of each other take, or why it has none."""

    def load_takes(self, comparison: Comparison) -> dict[str, Take]:
        """Returns the takes that the goals name. One that is gone is left out, for `solve` to report."""
        files, names = self._takes.files(), {each.take for each in self.rows} - {comparison.name}
        return {comparison.name: comparison.take} | {
            name: load_take(files[name]) for name in names if name in files
        }

    def draw(self, comparison: Comparison) -> None:
        """Draws a row for each goal."""
        for index, row in enumerate(list(self.rows)):
            self._row(f"goal {index}", row, comparison)

    def draw_add_button(self, comparison: Comparison, width: float) -> None:
        """Draws the button that adds a goal, and its menu."""
        imgui.begin_disabled(len(self.rows) >= _MOST_GOALS)
        if widgets.button(f"{icons.ICON_FA_PLUS}  Add a goal", "add goal", width=width, on=not self.rows):
            self._other_takes = {name: None for name in self._takes.files() if name != comparison.name}
            imgui.open_popup("goals")
        imgui.end_disabled()
        if imgui.begin_popup("goals"):
            try:
                self._menu(comparison.name, comparison.other or comparison.baseline)
                if self._other_takes:
                    imgui.separator()
                for name in self._other_takes:
                    self._other_take(name, comparison)
            finally:
                imgui.end_popup()

    def _row(self, key: str, row: GoalRow, comparison: Comparison) -> None:
        em, low, start = widgets.em(), imgui.get_cursor_screen_pos(), imgui.get_cursor_pos_x()
        end, box = start + controls.room() - imgui.get_frame_height(), 3.3 * em
        boxes = 2 if row.relation == "between" else 1
        width = end - start - 2 - (4.7 * em + boxes * (box + 2) + 2 if row.figure else 0)
        imgui.dummy((width, imgui.get_frame_height()))
        widgets.mark(key)
        widgets.tooltip(row.text(comparison.name), _present(row, comparison))
        with widgets.small_font():
            y = low.y + imgui.get_style().frame_padding.y + 1
            widgets.draw_text(widgets.elided(row.name(comparison.name), width), low.x, y, theme.TEXT)
        if row.figure:
            imgui.same_line(spacing=2)
            picked = controls.choice(f"{key} relation", row.relation, list(_RELATIONS), 4.7 * em)
            row.relation = row.relation if picked is None else list(_RELATIONS)[picked]
            for side in range(boxes):
                imgui.same_line(spacing=2)
                form = f"%.3g {row.figure.unit}".rstrip()
                value = controls.number_box(f"{key} value {side}", row.values[side], box, form)
                row.values[side] = row.values[side] if value is None else value
        imgui.same_line(end)
        if controls.icon(icons.ICON_FA_XMARK, f"{key} remove", "Remove this goal"):
            self.rows.remove(row)

    def _menu(self, take: str, replay: Replay | None) -> None:
        scene = self._doc.current.scene
        id = next((each for each in reversed(self._selection.entities) if each in scene), None)
        label = f"Land on {printable(scene[id].label)}" if id else "Land on… (select a platform first)"
        if _item(label, f"goal {take} land", enabled=bool(id)):
            self.rows.append(GoalRow(take, label, land_on=id))
        if replay is None:
            _item("Replaying the take…", f"goal {take} waiting", enabled=False)
            return
        if replay.episodes and _submenu("One jump, start, stop or turn", f"goal {take} episodes"):
            for episode in replay.episodes[:_MOST_EPISODES]:
                name = f"{title(episode.kind)} {episode.number}"
                if _submenu(name, f"goal {take} {episode.name}"):
                    for key in episode.figures:
                        figure = figure_info(f"{episode.name}.{key}", replay.metrics)
                        self._offer(take, replay, figure, title(key), f"{name} {title(key).lower()}")
                    imgui.end_menu()
            imgui.end_menu()
        imgui.separator()
        for name, figure in figures_of([replay.metrics]).items():
            self._offer(take, replay, figure, title(name), title(name))

    def _offer(self, take: str, replay: Replay, figure: FieldInfo, text: str, label: str) -> None:
        value = replay.figure(figure.name)
        if _item(text, f"goal {take} {figure.name}", figure_text(figure, value)):
            start = float(f"{value or 0:.3g}")
            self.rows.append(GoalRow(take, label, figure, values=[start, start]))
        widgets.tooltip(f"{figure.help}.")

    def _other_take(self, name: str, comparison: Comparison) -> None:
        if not _submenu(f"In the take {printable(name)}", f"goal in {name}"):
            return
        known = self._other_takes[name]
        try:
            if known is None and (file := self._takes.files().get(name)):
                project = Project(self._doc.folder, comparison.document, self._doc.file_name)
                known = Trial(comparison.pool.executor(), project, load_take(file), rules=comparison.rules)
            elif isinstance(known, Trial) and known.done():
                known = known.result()
        except CinderError as error:
            known = str(error)
        finally:
            self._other_takes[name] = known
            if isinstance(known, str):
                widgets.colored(widgets.elided(known, widgets.em(36)), theme.RED)
            else:
                self._menu(name, known if isinstance(known, Replay) else None)
            imgui.end_menu()


def _present(row: GoalRow, comparison: Comparison) -> str:
    replay = comparison.other or comparison.baseline
    if not (row.figure and replay and row.take == comparison.name) or comparison.busy:
        return ""
    try:
        return f"It is now {figure_text(row.figure, replay.figure(row.figure.name))}."
    except CinderError:
        return "The take no longer has this figure."


def _item(text: str, name: str, detail: str = "", *, enabled: bool = True) -> bool:
    is_chosen = imgui.menu_item(widgets.as_label(text), detail, False, enabled)[0]
    widgets.mark(name)
    return is_chosen


def _submenu(text: str, name: str) -> bool:
    low, width = imgui.get_cursor_screen_pos(), controls.room()
    widgets.marks[name] = (low.x, low.y, low.x + width, low.y + widgets.em())
    return imgui.begin_menu(widgets.as_label(text))

"""The Rules panel: the user's own code in the tick, with its settings, its state and its figures."""

from collections.abc import Mapping
from pathlib import Path

from imgui_bundle import imgui

from cinder import CinderError, Simulation, printable
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.rules.settings import draw_settings, draw_unused
from cinder_panels.rules.starter import STARTER
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.rule_fields import plain_values
from cinder_panels.state.rules import FILE_NAME, ProjectRules
from cinder_panels.state.transport import Transport
from cinder_panels.text.rules import error_text, failing_line, value_text
from cinder_panels.widgets import fields, theme


class RulesPanel(Panel):
    """Starts and stops the rules, edits their settings, and shows what they remember."""

    title = "Rules"

    def __init__(self, doc: OpenDocument, sim: Simulation, transport: Transport, rules: ProjectRules) -> None:
        self._doc, self._sim, self._transport, self._rules = doc, sim, transport, rules
        self.shown: dict[str, str] = {}
        """The text beside each name of the state and each figure, as it was last drawn."""

    def draw(self) -> None:
        self.shown = {}
        rules = self._rules
        if rules.file:
            self._draw_status(rules.file)
        elif rules.offered:
            self._draw_offer(rules.offered)
        else:
            self._draw_how_to_begin()
        if rules.running:
            self._draw_running()
        elif self._doc.current.rules and _section("Saved values"):
            widgets.note("The project has these values for rules. They are kept, but nothing uses them now.")
            self._list("value", self._doc.current.rules)

    def _draw_how_to_begin(self) -> None:
        imgui.text_wrapped("Rules are your game's own Python, run inside each tick: a jetpack, a score.")
        widgets.note("Their settings get sliders here, and they rewind and replay like everything else.")
        imgui.spacing()
        if self._doc.project.built_in:
            widgets.note(f"First save the project (Ctrl+S), so that it has a folder for its {FILE_NAME}.")
            widgets.mark("rules need a folder")
        else:
            tip = "Writes a file that adds a double jump, and runs it. Edit it in your text editor."
            if widgets.button(f"Write a starter {FILE_NAME}", "write rules", on=True, tip=tip):
                self._rules.begin(STARTER)
            widgets.note(f"Or put a {FILE_NAME} of your own in the project's folder.")
        widgets.note("For a file elsewhere, start Cinder with --rules FILE.")

    def _draw_offer(self, file: Path) -> None:
        if _file_row(file, "is not running", theme.AMBER, "Run it", "run rules"):
            self._rules.agree()
        widgets.note("It is a program, with full access to your computer. Run it only if you trust it.")

    def _draw_status(self, file: Path) -> None:
        rules = self._rules
        error, is_remembered = rules.error, rules.is_remembered
        status = "has an error" if rules.load_error else "has failed" if error else "is running"
        tip = "Stop it, and ask again before running it." if is_remembered else "Stop it."
        if _file_row(file, status, theme.RED if error else theme.GREEN, "Stop", "stop rules", tip):
            rules.stop()
        elif error:
            _draw_error(error)
            if not rules.load_error:
                widgets.note("The game went back to just before that tick. Fix this, and press Play.")
            elif rules.running:
                widgets.note("The last version that worked is still running.")
        else:
            when = "whenever this project is opened" if is_remembered else "until this project is closed"
            widgets.note(f"Saving the file reloads it. It runs {when}.")

    def _draw_running(self) -> None:
        sim, rules = self._sim, self._rules
        imgui.begin_child("rules")
        if rules.unused and _section("Values that are not used"):
            draw_unused(self._doc, rules)
        if _section("Settings"):
            draw_settings(self._doc, rules)
            if not rules.fields:
                widgets.note("Give the file a Settings Struct, and its fields get sliders here.")
        whose = ", in the baseline" * bool(self._transport.loop)
        if _section("State", whose):
            self._list("state", plain_values(sim.rules_state))
        if _section("Figures", whose):
            try:
                self._list("figure", sim.rules_figures())
            except CinderError as error:
                _draw_error(error)
        imgui.separator()
        sim.check_rules = imgui.checkbox("Run each tick twice", sim.check_rules)[1]
        widgets.mark("check rules")
        widgets.tooltip("Finds rules that keep data outside State, which would break rewinding.")
        imgui.end_child()

    def _list(self, kind: str, values: Mapping[str, object]) -> None:
        if not values:
            widgets.note("None yet." if self._transport.paused else "None.")
        for name, value in values.items():
            text = self.shown[f"{kind} {name}"] = value_text(value)
            width = fields.caption(fields.title(printable(name)), f"the {kind} {printable(name)}")
            short = widgets.elided(text, width)
            widgets.colored(short, theme.BLUE)
            if short != text:
                widgets.tooltip(text)


def _section(name: str, remark: str = "") -> bool:
    return imgui.collapsing_header(f"{name}{remark}###{name}", imgui.TreeNodeFlags_.default_open)


def _file_row(file: Path, status: str, color: imgui.ImVec4, verb: str, name: str, tip: str = "") -> bool:
    """Draws the file's name and status, and returns whether the button beside them was pressed."""
    start, width, button = imgui.get_cursor_pos_x(), imgui.get_content_region_avail().x, widgets.em(4)
    room = width - button - imgui.calc_text_size(f"  {status}").x
    imgui.align_text_to_frame_padding()
    widgets.colored(f"{widgets.elided(printable(file.name), room)} {status}", color)
    widgets.tooltip(printable(file))
    imgui.same_line(start + width - button)
    return widgets.button(verb, name, on=not tip, width=button, tip=tip)


def _draw_error(error: CinderError) -> None:
    widgets.note(error_text(error), theme.RED)
    widgets.mark("rules error")
    if line := failing_line(error):
        imgui.indent(widgets.em(0.8))
        widgets.note(line, theme.TEXT)
        widgets.mark("rules error line")
        imgui.unindent(widgets.em(0.8))

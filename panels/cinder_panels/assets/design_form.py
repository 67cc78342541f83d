"""The Inspector's rows that choose a placed character's model, and correct how it was fitted."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import printable
from cinder.models import MODEL_SUFFIXES
from cinder.project import CharacterDesign, Fit
from cinder_panels import widgets
from cinder_panels.assets.designs import DesignFitter
from cinder_panels.fit.guesses import GuessForm, Row
from cinder_panels.state.fitting import Fitting
from cinder_panels.text.fit import DOUBTFUL, summary
from cinder_panels.widgets import theme
from cinder_panels.widgets.file_chooser import FileChooser
from cinder_panels.widgets.file_slots import CHOOSE


class DesignForm:
    """Draws the controls that hand work to a `DesignFitter`."""

    def __init__(self, fitter: DesignFitter, chooser: FileChooser, play_as: Callable[[Path], None]) -> None:
        self._fitter, self._chooser, self._play_as = fitter, chooser, play_as

    def draw_model_button(self, id: str | None) -> None:
        """Draws the button that chooses a model's file for a placed character, or with None the player."""
        tip = "Choose a model for this character, or drop one here. Cinder finds its skeleton and clips."
        take = self._play_as if id is None else partial(self._fitter.give, id=id)
        if widgets.button(CHOOSE, "choose character", width=imgui.get_content_region_avail().x, tip=tip):
            self._chooser.ask("Choose a character's model", take, MODEL_SUFFIXES)
        self._chooser.drop_targets["choose character"] = take

    def draw_fit(self, design: CharacterDesign) -> None:
        """Draws what fitting found in a design's model, with controls that correct it."""
        found = f": {summary(design.fit)}" if design.fit else "."
        widgets.note(printable(f"{Path(design.model).name}{found} All its characters share these settings."))
        if design.fit:
            _draw_guesses(self._fitter, design.id, design.fit)
        tip, width = (
            "Analyse the model's skeleton and clips again, and keep your edits.",
            imgui.get_content_region_avail().x,
        )
        if widgets.button("Fit again", f"fit design {printable(design.id)}", width=width, tip=tip):
            self._fitter.fit_again(design.id)


def _draw_guesses(fitter: DesignFitter, id: str, fit: Fit) -> None:
    """Draws a design's height, facing and doubtful guesses. A change to any of them fits it again."""
    fitting = Fitting()
    guesses = GuessForm(replace(fit, bone_map=()), fitting, f"design {printable(id)}")
    facing = partial(guesses.number, "facing_degrees", fit.facing_degrees, "%.0f°", (-360, 360))
    rows = [
        Row(
            "height",
            "Height",
            partial(guesses.number, "height", fit.height, "%.2f m", (0.05, 100)),
            fit.height,
        ),
        Row("facing_degrees", "Facing", facing, fit.facing_degrees),
    ]
    for page in ("Body", "Clips"):
        guesses.draw_doubts(page, rows)
    if any(each.confidence < DOUBTFUL for each in fit.bone_map):
        widgets.note(
            "Some bones were not known by name, so they were guessed from the skeleton's shape.", theme.AMBER
        )
    guesses.draw_rest("Model", ("Setting", "Value"), rows)
    for request in fitting.requests:
        fitter.fit_again(id, request.corrections)

"""Makes a model the player, or changes the present one, away from the window's thread."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cinder import Simulation, printable
from cinder.fit import fit_character
from cinder.project import Player, set_value
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import FitRequest, Fitting
from cinder_panels.state.jobs import Finish, Progress
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.move_lists import with_refitted_moves
from cinder_panels.state.notices import Notices
from cinder_panels.state.window import WindowRequests
from cinder_panels.text import side_effects
from cinder_panels.text.fit import summary

_SPEEDS = ("walk_speed", "run_speed", "sprint_speed", "crouch_speed", "acceleration", "braking")


class Fitter:
    """Fits a model as the player, or applies a `FitRequest` to the present one."""

    def __init__(
        self, doc: OpenDocument, sim: Simulation, fitting: Fitting, notices: Notices, window: WindowRequests
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._fitting = fitting
        self._notices = notices
        self._window = window

    def play_as(self, model: Path | None, progress: Progress, request: FitRequest | None = None) -> Finish:
        """Does the work of a job. With no `model`, it applies the request to the player, or fits it again."""
        progress(0.8, "Fitting it")
        asked, project = request or FitRequest(), self._doc.project
        unfitted, before = project.document, project.document.player
        project = replace(project, document=set_value(project.document, "player", asked.change(before)))
        if asked.refit:
            project = fit_character(project, model, clips=asked.clips, corrections=asked.corrections)
        fitted, name = project.document, printable(Path(project.document.player.model).name)
        self._sim.preload(fitted)

        def finish() -> None:
            now, fit = self._doc.current, fitted.player.fit
            if not model and now.player != before:
                # What was changed meanwhile must not be lost to the fit, so it is done again from there.
                if Path(now.player.model).name == Path(before.model).name:
                    self._fitting.requests.appendleft(asked)
                else:
                    self._notices.tell(f"{name} is no longer the player, so the change to it was dropped.")
                return
            camera = fitted.camera if asked.refit else now.camera
            new = with_refitted_moves(replace(now, player=fitted.player, camera=camera), unfitted, fitted)
            self._doc.history.commit(new, asked.label or f"Fit {name}")
            headline = f"{asked.label}."
            if fit and (asked.clips or not asked.label):
                news = [
                    note
                    for note in fit.notes
                    if not (asked.clips and before.fit and note in before.fit.notes)
                ]
                headline = printable(" ".join([f"Fitted {name}: {summary(fit)}", *news[:1]]))
            elif not asked.corrections:
                headline = f"Done: {asked.label}"
            lines = side_effects.of_fit(now, self._doc.current, asked.corrections)
            if asked.corrections and fit and before.fit:
                lines += [printable(note) for note in fit.notes if note not in before.fit.notes]
            if lines:
                self._doc.announce(
                    headline, lines, "Fit", None if model else self._keeping_speeds(now.player)
                )
            elif asked.clips or not asked.corrections:
                self._notices.tell(headline)
            if asked.then:
                asked.then()
            elif model or asked.clips:
                self._window.show_panel("Fit")
                self._fitting.wanted_page = "Clips" if asked.clips else "Doubts"

        return finish

    def _keeping_speeds(self, before: Player) -> MenuCommand | None:
        """Returns the command that gives the player back the speeds that it had, if they have changed."""
        now = self._doc.current.player.character
        kept = replace(now, **{name: getattr(before.character, name) for name in _SPEEDS})
        edit = partial(self._doc.edit, ("player", "character"), kept, "Keep the old speeds")
        return None if kept == now else MenuCommand("", "Keep the old speeds", edit)

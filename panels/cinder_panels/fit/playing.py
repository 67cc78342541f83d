"""Makes a model the player, or changes the present one, away from the window's thread."""

from pathlib import Path

from msgspec.structs import replace

from cinder import printable
from cinder.fit import fit_character
from cinder.project import set_value
from cinder_panels.assets.jobs import Finish, Progress
from cinder_panels.state.editor import Editor
from cinder_panels.state.fitting import Request
from cinder_panels.text.fit import summary


def play_as(editor: Editor, model: Path | None, progress: Progress, request: Request | None = None) -> Finish:
    """With no `model`, it carries out the request on the present one, or else fits that again."""
    progress(0.8, "Fitting it")
    asked, project = request or Request(), editor.project
    before = project.document.player
    project = replace(project, document=set_value(project.document, "player", asked.change(before)))
    if asked.refit:
        project = fit_character(project, model, clips=asked.clips, corrections=asked.corrections)
    fitted, name = project.document, printable(Path(project.document.player.model).name)
    editor.sim.preload(fitted)

    def finish(editor: Editor) -> None:
        now, fit = editor.document, fitted.player.fit
        if not model and now.player != before:
            # What was changed meanwhile must not be lost to the fit, so it is done again from there.
            if Path(now.player.model).name == Path(before.model).name:
                editor.view.fitting.requests.appendleft(asked)
            else:
                editor.tell(f"{name} is no longer the player, so the change to it was dropped.")
            return
        camera = fitted.camera if asked.refit else now.camera
        editor.history.commit(replace(now, player=fitted.player, camera=camera), asked.label or f"Fit {name}")
        if fit and (asked.clips or not asked.label):
            news = [
                note for note in fit.notes if not (asked.clips and before.fit and note in before.fit.notes)
            ]
            editor.tell(printable(" ".join([f"Fitted {name}: {summary(fit)}", *news[:1]])))
        elif not asked.corrections:
            editor.tell(f"Done: {asked.label}")
        if model or asked.clips:
            editor.view.wanted_panel = "Fit"
            editor.view.fitting.wanted_page = "Clips" if asked.clips else "Doubts"

    return finish

"""Makes a model the player, away from the window's thread."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from cinder import printable
from cinder.fit import fit_character
from cinder_panels.assets.jobs import Finish, Progress
from cinder_panels.editor import Editor
from cinder_panels.fit.words import summary


def play_as(
    editor: Editor,
    model: Path | None,
    progress: Progress,
    corrections: Mapping[str, float | str | None] | None = None,
) -> Finish:
    """With no `model`, it fits the present one again."""
    progress(0.8, "Fitting it")
    fitted = fit_character(editor.project, model, corrections=corrections).document
    player, name = fitted.player, printable(Path(fitted.player.model).name)
    editor.sim.preload(fitted)

    def finish(editor: Editor) -> None:
        assert player.fit
        label = f"Correct {printable(next(iter(corrections)))}" if corrections else f"Fit {name}"
        editor.history.commit(replace(editor.document, player=player, camera=fitted.camera), label)
        if not corrections:
            editor.tell(printable(" ".join([f"Fitted {name}: {summary(player.fit)}", *player.fit.notes[:1]])))
        if model:
            editor.view.wanted_panel = "Fit"

    return finish

"""Gives placed characters models of their own, by fitting those as the document's character designs."""

import filecmp
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace

from cinder import Simulation, printable
from cinder.fit import fit_design
from cinder.models import model_files
from cinder.project import Character, CharacterDesign, Document, Entity
from cinder_panels.fit.guesses import doubtful_pages
from cinder_panels.scene import edits
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.edits import design_named
from cinder_panels.scene.palette import PiecePalette
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import Value
from cinder_panels.state.jobs import Finish, Jobs, Progress
from cinder_panels.state.move_lists import with_refitted_moves
from cinder_panels.state.naming import free_name
from cinder_panels.state.notices import Notices
from cinder_panels.text.fit import summary


class DesignFitter:
    """Fits models as character designs, away from the window's thread. A file is fitted only once."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        notices: Notices,
        jobs: Jobs,
        palette: PiecePalette,
        actions: SceneActions,
    ) -> None:
        self._doc, self._sim, self._notices = doc, sim, notices
        self._jobs, self._palette, self._actions = jobs, palette, actions

    def place(self, model: Path, then: Callable[[], None]) -> None:
        """Queues a job that adds a patrolling character with that model. `then` runs once it is there."""

        def add(document: Document, design: str) -> None:
            entity = Entity(id=design, character=Character(design=design, behaviour="patrol"))
            if self._palette.place(document, [entity], f"Place {design}"):
                then()

        self._with_design_of(model, add)

    def give(self, model: Path, id: str) -> None:
        """Queues a job that gives that model to the placed character with that ID."""

        def use(document: Document, design: str) -> None:
            if id in document.scene and (entity := document.scene[id]).character:
                label = f"Give {entity.label} the model {printable(model.name)}"
                self._doc.try_edit(label, lambda: edits.with_design(document, [entity], design))
            else:
                self._notices.tell(f"The character is gone, so {printable(model.name)} was not used.")

        self._with_design_of(model, use)

    def fit_again(self, id: str, corrections: Mapping[str, Value] | None = None) -> None:
        """Queues a job that fits a design again, and keeps the edits that were made to it."""

        def work(progress: Progress) -> Finish:
            unfitted = self._doc.current
            before = design_named(unfitted, id)
            fitted, document = self._fitted(id, None, progress, corrections)

            def finish() -> None:
                now = self._doc.current
                if design_named(now, id) != before:
                    self._notices.tell(f"{printable(id)} was changed during its fit. Fit it again.")
                    return
                new = replace(
                    now, characters=tuple(fitted if each.id == id else each for each in now.characters)
                )
                self._doc.edit((), with_refitted_moves(new, unfitted, document), f"Fit {printable(id)} again")
                self._report(fitted)

            return finish

        self._jobs.add(printable(id), work)

    def _with_design_of(self, model: Path, use: Callable[[Document, str], None]) -> None:
        """Queues a job that calls `use` with a document that has a design of that model, and with its ID."""

        def work(progress: Progress) -> Finish:
            project, name = self._doc.project, printable(model.stem)[:100]
            alike = (
                each
                for each in project.document.characters
                if _is_same_file(project.path_of(each.model), model)
            )
            known = next(alike, None)
            design = known or self._fitted(free_name(name, _ids(project.document)), model, progress)[0]

            def finish() -> None:
                now = self._doc.current
                if known and known.id in _ids(now):
                    use(now, known.id)
                    return
                new = replace(design, id=free_name(design.id, _ids(now)))
                self._report(new)
                use(replace(now, characters=(*now.characters, new)), new.id)

            return finish

        self._notices.tell(f"Reading {printable(model.name)}…")
        self._jobs.add(printable(model.name), work)

    def _fitted(
        self, id: str, model: Path | None, progress: Progress, corrections: Mapping[str, Value] | None = None
    ) -> tuple[CharacterDesign, Document]:
        """Returns a fitted design, and the document that has it."""
        progress(0.5, "Fitting it")
        document = fit_design(self._doc.project, id, model, corrections=corrections).document
        design = design_named(document, id)
        assert design
        # The others' files may be missing, and the sandbox goes on without them.
        self._sim.preload(replace(self._doc.playable, characters=(design,), prefabs=(), entities=()))
        return design, document

    def _report(self, design: CharacterDesign) -> None:
        assert design.fit
        unsure = " The Inspector lists its doubtful guesses." if doubtful_pages(design.fit) else ""
        self._notices.tell(printable(f"Fitted {Path(design.model).name}: {summary(design.fit)}{unsure}"))


def _ids(document: Document) -> set[str]:
    return {each.id for each in document.characters}


def _is_same_file(a: Path, b: Path) -> bool:
    """Returns whether two models, with their buffers and textures, are one or are copies of each other."""
    try:
        pairs = zip(model_files(a), model_files(b), strict=True)
        return a.name == b.name and all(filecmp.cmp(*pair, shallow=False) for pair in pairs)
    except (OSError, ValueError):
        return False

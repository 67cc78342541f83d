"""The Assets panel's frame: the choice of model, what can be done with it, its picture, and its lists."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from cinder import CinderError, printable
from cinder.anim import RigPose
from cinder.models import MODEL_SUFFIXES, Model
from cinder.platform import FileDropped
from cinder.render import Renderer
from cinder_panels import widgets
from cinder_panels.assets import contents
from cinder_panels.assets.designs import DesignFitter
from cinder_panels.assets.library import AssetLibrary
from cinder_panels.assets.picture import PreviewPicture
from cinder_panels.assets.placing import Placer
from cinder_panels.fit.clip_files import draw_files
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import Fitting
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import rows, theme
from cinder_panels.widgets.file_chooser import MODELS, SOUNDS, FileChooser
from cinder_panels.widgets.model_preview import ModelPreview

_MOST_PROBLEMS_SHOWN = 3


class AssetsPanel(Panel):
    """Opens and previews models, and adds them as the player, a character, a level or a prop."""

    title = "Assets"

    def __init__(
        self,
        doc: OpenDocument,
        fitting: Fitting,
        renderer: Renderer,
        notices: Notices,
        window: WindowRequests,
        chooser: FileChooser,
        library: AssetLibrary,
        placer: Placer,
        designs: DesignFitter,
    ) -> None:
        self._doc = doc
        self._fitting = fitting
        self._notices = notices
        self._window = window
        self._chooser = chooser
        self.library = library
        self._placer = placer
        self._designs = designs
        self.picture = PreviewPicture(renderer)
        self._filter = ""

    def open(self, path: Path) -> None:
        """Opens a model's file, and brings the panel to the front."""
        self.library.open(path)
        self._window.show_panel(self.title)

    def take_dropped_file(self, event: FileDropped) -> bool:
        """Takes a model that is dropped on the viewport. A character becomes the player."""
        taken = (
            widgets.is_within("viewport", event.x, event.y) and event.path.suffix.lower() in MODEL_SUFFIXES
        )
        if taken:
            self._notices.tell(f"Reading {printable(event.path.name)}…")
            self.library.open(event.path, play=True)
        return taken

    def show(self, model: Model) -> None:
        """Shows a model that is already loaded, and brings the panel to the front."""
        self.library.show(ModelPreview(model))
        self._window.show_panel(self.title)

    def ask_to_open(self) -> None:
        """Opens a dialog in which the user chooses a model or a sound."""
        self._chooser.ask(
            "Import a model or a sound", partial(setattr, self._window, "wanted_file"), (*MODELS, *SOUNDS)
        )

    def update(self) -> None:
        self.library.jobs.update()
        self.picture.release_if_hidden()

    def commands(self) -> list[MenuCommand]:
        return [MenuCommand("File", "Import a model or a sound…", self.ask_to_open, "Ctrl+I")]

    def close(self) -> None:
        self.library.jobs.close()

    def draw(self) -> None:
        self._draw_choice()
        preview = self.library.preview()
        self._draw_actions(preview)
        self._draw_jobs()
        self.library.follow_files(imgui.get_io().delta_time)
        preview.advance(imgui.get_io().delta_time)
        self._window.animating |= preview.playing and preview.clip_index is not None
        try:
            pose = preview.pose()
        except CinderError as error:  # a clip is cooked when it is first played
            self._notices.tell(str(error), is_error=True)
            preview.choose(None)
            pose = preview.pose()

        room = imgui.get_content_region_avail().x
        lists_width = min(max(widgets.em(21.5), room * 0.36), room * 0.6)
        still = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
        if imgui.begin_child(
            "picture", (-lists_width - imgui.get_style().item_spacing.x, 0), window_flags=still
        ):
            self.picture.draw(preview, pose)
        imgui.end_child()
        imgui.same_line()
        if imgui.begin_child("lists"):
            self._draw_lists(preview, pose)
        imgui.end_child()

    def _draw_choice(self) -> None:
        library = self.library
        names = {
            key: printable(model.path.name) + ("" if key else " (player)")
            for key, model in library.models().items()
        }
        width = min(max(imgui.get_content_region_avail().x - widgets.em(36), widgets.em(9)), widgets.em(22))
        corner, padding = imgui.get_cursor_screen_pos(), imgui.get_style().frame_padding
        imgui.set_next_item_width(width)
        if imgui.begin_combo("##model", ""):
            for index, (key, name) in enumerate(names.items()):
                if rows.row(name, f"asset model {index}", on=key == library.opened.chosen):
                    library.opened.chosen = key
            imgui.end_combo()
        else:
            widgets.mark("asset model")
        text = widgets.elided(names.get(library.opened.chosen, ""), width - widgets.em(2.2))
        widgets.draw_text(text, corner.x + padding.x, corner.y + padding.y, theme.TEXT)

    def _draw_actions(self, preview: ModelPreview) -> None:
        library, solid = self.library, bool(preview.model.parts)
        show_the_scene = partial(self._window.show_panel, "Viewport")
        if _action("Import…", "open", "Import a glTF, VRM, FBX or BVH file, or a sound (Ctrl+I)."):
            self.ask_to_open()
        if _action("Add clips…", "add clips", "Add the animation clips of another file to this model."):
            self._chooser.ask("Add clips", library.add_clips)
        imgui.begin_disabled(not solid)
        if library.opened.chosen and _action(
            "Play as", "play", "Make this model the player. Cinder finds its skeleton and clips."
        ):
            library.play_as(preview.model.path)
            show_the_scene()
        if library.opened.chosen and _action(
            "Place as character", "character", "Put it ahead of the player, as a character that patrols."
        ):
            self._designs.place(preview.model.path, then=show_the_scene)
        if _action(
            "Place as level", "level", "Put it ahead of the player, as a static body with a mesh collider."
        ):
            self._placer.place(library.jobs, preview, level=True, then=show_the_scene)
        if _action(
            "Place as prop", "prop", "Put it ahead of the player, as a rigid body with a convex collider."
        ):
            self._placer.place(library.jobs, preview, level=False, then=show_the_scene)
        imgui.end_disabled()

    def _draw_jobs(self) -> None:
        jobs = self.library.jobs
        if jobs.queue:
            job, waiting = jobs.queue[0], len(jobs.queue) - 1
            if widgets.button("Cancel", "asset cancel"):
                jobs.cancel()
            imgui.same_line()
            corner, padding = imgui.get_cursor_screen_pos(), imgui.get_style().frame_padding
            width = imgui.get_content_region_avail().x
            widgets.bar(job.share, width, theme.faded(theme.EMBER, 0.42))
            imgui.dummy((width, imgui.get_frame_height()))
            widgets.mark("asset progress")
            text = f"{job.title}: {job.step or 'Starting'}…" + (
                f" ({waiting} more to come)" if waiting else ""
            )
            text = widgets.elided(text, width - 2 * padding.x)
            widgets.draw_text(text, corner.x + padding.x, corner.y + padding.y, theme.TEXT)
        elif jobs.problems:
            dismissed = widgets.button("Dismiss", "asset dismiss")
            imgui.same_line()
            imgui.begin_group()
            for problem in jobs.problems[-_MOST_PROBLEMS_SHOWN:]:
                widgets.note(problem, theme.RED)
            imgui.end_group()
            if dismissed:
                jobs.problems.clear()

    def _draw_lists(self, preview: ModelPreview, pose: RigPose) -> None:
        def draw_clips() -> None:
            self._filter = contents.draw_clips(preview, self._filter)

        report = preview.model.report
        tabs: dict[str, Callable[[], None]] = {
            "Clips": draw_clips,
            "Skeleton": partial(contents.draw_skeleton, preview),
            "Morphs": partial(contents.draw_morphs, preview, pose),
            "Report": partial(contents.draw_report, preview),
            "Files": partial(_draw_clip_files, self._doc, self._fitting),
        }
        if not imgui.begin_tab_bar("tabs", imgui.TabBarFlags_.draw_selected_overline):
            return
        for title, draw in tabs.items():
            notes = len(report) if title == "Report" else 0
            with widgets.colors(text=theme.AMBER if notes else theme.TEXT):
                selected = imgui.begin_tab_item(f"{title}{f' {notes}' if notes else ''}###{title}")[0]
            widgets.mark(f"asset tab {title}")
            if selected:
                draw()
                imgui.end_tab_item()
        imgui.end_tab_bar()


def _draw_clip_files(doc: OpenDocument, fitting: Fitting) -> None:
    if not doc.current.player.clips:
        widgets.note("Files of clips that you add to the player are listed here, and saved with the project.")
    draw_files(doc, fitting, "asset remove clips")


def _action(text: str, name: str, tip: str) -> bool:
    imgui.same_line()
    if imgui.get_content_region_avail().x < imgui.calc_text_size(text).x + widgets.em(1):
        imgui.new_line()
    return widgets.button(text, f"asset {name}", tip=tip)

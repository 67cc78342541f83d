"""The player's files of clips: adding, listing and removing them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import BadValueError, printable
from cinder.project import Player, Project
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import FitRequest, Fitting
from cinder_panels.widgets import controls

_IN_VIEW = 4


def add_clips(
    doc: OpenDocument, fitting: Fitting, path: Path, then: Callable[[], None] | None = None
) -> None:
    """Asks for a file or folder of clips to be added to the player.

    One file does not refit a player that was set up by hand, since that would replace its graph.
    """
    label = f"Add the clips of {printable(path.name)}"
    if doc.current.player.fit or path.is_dir():
        request = FitRequest(label, clips=(path.absolute(),), then=then)
    else:
        request = FitRequest(label, change=partial(_with, doc.project.asset_of(path)), refit=False, then=then)
    fitting.requests.append(request)


def draw_files(doc: OpenDocument, fitting: Fitting, name: str) -> None:
    """Draws the player's files of clips, each with a button that removes it."""
    player = doc.current.player
    if not player.clips:
        return
    controls.heading("Clip files" + f" ({len(player.clips)})" * (len(player.clips) > _IN_VIEW))
    imgui.begin_child("files", (0, min(len(player.clips), _IN_VIEW) * imgui.get_frame_height_with_spacing()))
    retargeted = {file for source in player.fit.sources for file in source.files} if player.fit else set()
    for index, asset in enumerate(player.clips):
        file, room = doc.project.path_of(asset).name, controls.room() - imgui.get_frame_height()
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(widgets.elided(printable(file), room - widgets.em(0.3)))
        widgets.tooltip(printable(asset), "Its clips are retargeted." * (file in retargeted))
        imgui.same_line(room)
        if controls.icon(controls.TRASH, f"{name} {index}", "Take these clips from the player."):
            change = partial(_without, doc.project, asset)
            request = FitRequest(f"Remove {printable(file)}", change=change, refit=bool(player.fit))
            fitting.requests.append(request)
    imgui.end_child()


def _with(asset: str, player: Player) -> Player:
    return replace(player, clips=tuple(dict.fromkeys([*player.clips, asset])))


def _without(project: Project, asset: str, player: Player) -> Player:
    player = replace(player, clips=tuple(each for each in player.clips if each != asset))
    if player.clip_edits:
        bare = replace(player, clip_edits=(), fit=player.fit and replace(player.fit, clip_edits=()))
        rig = replace(project, document=replace(project.document, player=bare)).load_player().rig
        names = {*(clip.name for clip in rig.clips), *(edit.name for edit in player.clip_edits)}
        if orphans := [printable(edit.name) for edit in player.clip_edits if edit.source not in names]:
            raise BadValueError(
                f'"{orphans[0]}" is made from one of its clips. Remove that in Clip tools first.'
            )
    return player

"""Projects with preset moves."""

from msgspec.structs import replace

from cinder.fit import add_move, move_presets


def with_presets(project, *names):
    """With no names, it adds them all."""
    for name in names or move_presets():
        project = replace(project, document=add_move(project, name).document)
    return project


def with_player(project, **settings):
    document = project.document
    return replace(project, document=replace(document, player=replace(document.player, **settings)))

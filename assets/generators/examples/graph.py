"""The default character: the mannequin, fitted as any other model is."""

import functools

from msgspec.structs import replace

from cinder._files import ASSETS
from cinder.anim import AnimatorGraph, State
from cinder.fit import fit_character
from cinder.project import Document, Player, Project


@functools.cache
def mannequin() -> Player:
    bare = Player(model="../../models/mannequin.glb", animator=AnimatorGraph(states=(State("rest"),)))
    player = fit_character(Project(ASSETS / "examples" / "playground", Document(player=bare))).document.player
    # While it waves, the left arm goes on swinging with the legs.
    layers = tuple(replace(layer, exclude=("LeftShoulder",)) for layer in player.animator.layers)
    return replace(player, material="boot", animator=replace(player.animator, layers=layers))

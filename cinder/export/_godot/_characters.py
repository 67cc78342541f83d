"""The scene of the player, and of each kind of placed character."""

import functools

import numpy as np

from cinder.export._godot._files import Files
from cinder.export._godot._graph import GodotGraph
from cinder.export._godot._puppet import Puppet, Timings
from cinder.export._godot._text import (
    External,
    Link,
    Name,
    Node,
    Resource,
    resource_file,
    scene_file,
    script,
    transform,
    vector,
)
from cinder.export._godot._values import values_of
from cinder.export._models import dressed
from cinder.physics._internal import character_layer, collision_masks
from cinder.project import Document, Entity, Player
from cinder.sim._internal import ModelStore, model_transform

_SKIN = 0.02  # as in character.gd
_MANUAL, _INTERPOLATION_OFF = 2, 2


class CharacterScenes:
    """Characters that share a model, a graph or values in Cinder share the files of those."""

    def __init__(
        self, document: Document, models: ModelStore, files: Files, sounds: External, timings: Timings
    ) -> None:
        self._timings = timings
        self._document, self._models, self._files, self._sounds = document, models, files, sounds
        self._puppets: dict[str | None, tuple[Puppet, External]] = {}
        self.graphs: dict[str, GodotGraph] = {}
        """Each graph, by the folder that its files are in."""

    def player(self, bindings: External) -> External:
        root = self._character("Player", self._document.player, None, "", "")
        # In a scene of someone else's, everything is on the first layer.
        root.properties |= {key: bits | 1 for key, bits in self.collision(None).items()} | {
            "brain": Link("Input")
        }
        root.groups = ("player",)
        camera = {
            "physics_interpolation_mode": _INTERPOLATION_OFF,
            "top_level": True,
            "near": 0.08,
            "far": 600.0,
        }
        root.children += [
            Node("Input", "Node", {"script": script("player_input"), "bindings": bindings}),
            Node(
                "Camera",
                "Camera3D",
                {**camera, "script": script("camera"), "target": Link(".."), "bindings": bindings},
            ),
        ]
        return self._files.add("PackedScene", "player.tscn", lambda: scene_file(root))

    def placed(self, entity: Entity) -> External:
        character = entity.character
        assert character

        def folder(is_own: object) -> str:
            if is_own:
                return self._files.path_for("characters", f"{entity.id}.", "entity") + "/"
            return self._folder_of(character.design)

        values = folder(character.controller or character.animator or character.moves is not None)
        settings = self._document.settings_of(character)
        root = self._character("Character", settings, character.design, folder(character.animator), values)
        return self._files.add("PackedScene", f"{values}character.tscn", lambda: scene_file(root))

    def collision(self, layer: str | None) -> dict[str, int]:
        layers = self._document.physics.collision
        index = character_layer(layers, layer)
        return {"collision_layer": 1 << index, "collision_mask": collision_masks(layers)[index]}

    def _folder_of(self, design: str | None) -> str:
        return "" if design is None else self._files.path_for("characters", f"{design}.", "design") + "/"

    def _puppet(self, design: str | None, settings: Player) -> tuple[Puppet, External]:
        if design not in self._puppets:
            puppet = Puppet(dressed(self._models, settings, design), self._timings)
            model = self._files.add_model(f"{self._folder_of(design)}model.glb", puppet.model)
            self._puppets[design] = puppet, model
        return self._puppets[design]

    def _character(
        self, name: str, settings: Player, design: str | None, graph_folder: str, folder: str
    ) -> Node:
        files, (puppet, model) = self._files, self._puppet(design, settings)
        if graph_folder not in self.graphs:
            self.graphs[graph_folder] = GodotGraph(settings.animator, puppet)
        graph = self.graphs[graph_folder]
        tree = files.add(
            graph.tree.type, f"{graph_folder}animation_tree.tres", lambda: resource_file(graph.tree)
        )
        numbers = functools.partial(resource_file, graph.numbers, "CinderGraph")
        graph_file = files.add("Resource", f"{graph_folder}graph.tres", numbers, is_live=True)

        def bone_name(bone: str | int) -> str | None:
            # A node's index in the player's model would name some unrelated bone in another.
            is_foreign = design is not None and settings.moves is self._document.player.moves
            return None if is_foreign and isinstance(bone, int) else puppet.bone_name(bone)

        def values() -> bytes:
            return resource_file(
                values_of(settings, self._document.camera, graph_file, bone_name), "CinderValues"
            )

        size = settings.character
        height = max(size.height, 2 * size.radius + 0.01)
        capsule = {
            "resource_local_to_scene": True,
            "radius": size.radius - _SKIN,
            "height": height - 2 * _SKIN,
        }
        body = {
            "platform_on_leave": 2,
            "platform_floor_layers": 0,
            "script": script("character"),
            "values": files.add("Resource", f"{folder}values.tres", values, is_live=True),
            "sounds": self._sounds,
            "sound_material": Name(settings.material or ""),
            "metadata/sound_material": Name(settings.material or ""),
        }
        animator = {
            "callback_mode_process": _MANUAL,
            "root_node": Link("../Visual/Model", False),
            "tree_root": tree,
            "anim_player": Link("../Visual/Model/AnimationPlayer", False),
            "script": script("animation/animator"),
            "character": Link(".."),
            "model": Link("../Visual/Model"),
        }
        shape = {"position": vector((0, height / 2, 0)), "shape": Resource("CapsuleShape3D", dict(capsule))}
        placement = {"transform": transform(model_transform(settings, np.zeros(3), 0.0))}
        children = [
            Node("CollisionShape3D", "CollisionShape3D", shape),
            Node("Visual", "Node3D", {}, [Node("Model", model, dict(placement))]),
            Node("AnimationTree", "AnimationTree", animator),
            Node("LiveLink", "Node", {"script": script("live_link"), "character": Link("..")}),
        ]
        return Node(name, "CharacterBody3D", body, children)

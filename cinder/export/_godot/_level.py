"""The project's entities as a Godot scene."""

import functools

import numpy as np

from cinder._errors import printable
from cinder._maths import Floats, compose, quat_from_degrees
from cinder.export._godot._audio import GodotAudio
from cinder.export._godot._characters import CharacterScenes
from cinder.export._godot._files import Files
from cinder.export._godot._joints import joint_node
from cinder.export._godot._shapes import collider, mesh, pieces
from cinder.export._godot._text import (
    External,
    Link,
    Name,
    Node,
    Properties,
    Resource,
    color,
    script,
    transform,
    vector,
)
from cinder.export._models import without_clips
from cinder.export._names import Names
from cinder.physics import Motion
from cinder.physics._internal import collision_masks, layer_index
from cinder.project import Entity, Mover
from cinder.sim import Simulation
from cinder.sim._internal import bare_instance, models_of, shape_of

_REPLACES = 1  # a damping's mode
_CONTACTS_HEARD = 4
_SPACINGS = {"grid": 1.0, "crate": 0.2}
_PARTS = ("Shape", "Mesh", "Model", "Sign", "Sound", "Joint", "Brain")


class Level:
    """Bodies and characters are all children of the root, since physics moves each by itself."""

    def __init__(self, sim: Simulation, files: Files, characters: CharacterScenes, audio: GodotAudio) -> None:
        self._sim, self._files, self._characters, self._audio = sim, files, characters, audio
        self._document = document = sim.project.document
        self._masks = collision_masks(document.physics.collision)
        self._names = Names(*_PARTS)
        self.root = Node("Level", "Node3D")
        instances = {each.id: bare_instance(each, document) for each in document.entities}
        nodes = {id: self._node(each.entity, each.carrier) for id, each in instances.items()}
        for id, instance in instances.items():
            entity, parent, place = instance.entity, self.root, _upright(instance.entity)
            if instance.carrier and not entity.has_body:
                parent = nodes[instance.carrier]
                place = np.linalg.inv(_upright(instances[instance.carrier].entity)) @ place
            nodes[id].properties = {"transform": transform(place), **nodes[id].properties}
            parent.children.append(nodes[id])
            self._join(entity, nodes[id])

    def _name(self, id: str) -> str:
        return self._names.of(self._document.scene[id].label, id)

    def _node(self, entity: Entity, carrier: str | None) -> Node:
        if entity.character:
            node = self._character(entity)
        else:
            node = self._body(entity, carrier) if entity.has_body else Node(self._name(entity.id), "Node3D")
        if entity.sign:
            look = {"pixel_size": 0.005, "billboard": 1, "text": printable(entity.sign), "font_size": 48}
            node.children.append(Node("Sign", "Label3D", {**look, "visibility_range_end": 16.0}))
        if entity.audio_source:
            node.children.append(self._audio.source(entity.audio_source))
        return node

    def _character(self, entity: Entity) -> Node:
        assert entity.character
        behaviour = {"behaviour": entity.character.behaviour, "patrol": vector(entity.character.patrol)}
        return Node(
            self._name(entity.id),
            self._characters.placed(entity),
            {**self._characters.collision(entity.body.layer), "brain": Link("Brain")},
            [Node("Brain", "Node", {"script": script("level/behaviour"), **behaviour})],
        )

    def _body(self, entity: Entity, carrier: str | None) -> Node:
        body, usual = entity.body, "static" if entity.body.motion is Motion.STATIC else "moving"
        layer = layer_index(self._document.physics.collision, body.layer, usual)
        properties: Properties = {"collision_layer": 1 << layer, "collision_mask": self._masks[layer]}
        if body.sensor:
            kind = "Area3D"
            if body.motion is Motion.DYNAMIC or entity.mover or carrier:
                self._files.note(
                    f"entities.{printable(entity.id)}: the motion of a sensor, which stays where it is"
                )
        else:
            surface = {"friction": float(body.friction), "bounce": float(body.restitution)}
            properties["physics_material_override"] = Resource(
                "PhysicsMaterial", dict(surface), is_shared=True
            )
            if body.motion is Motion.DYNAMIC:
                kind, properties = "RigidBody3D", properties | self._prop(entity)
            elif entity.mover or carrier:
                kind, properties = (
                    "AnimatableBody3D",
                    properties | self._mover(entity.mover or Mover(), carrier),
                )
            else:
                kind = "StaticBody3D" if body.motion is Motion.STATIC else "AnimatableBody3D"
            properties["metadata/sound_material"] = Name(entity.material or "")
        properties["metadata/user_data"] = body.user_data or None
        return Node(self._name(entity.id), kind, properties, self._parts(entity))

    def _prop(self, entity: Entity) -> Properties:
        body = entity.body
        properties: Properties = {
            "mass": float(body.mass or self._sim.body(entity.id).mass),
            "gravity_scale": float(body.gravity_scale),
            "can_sleep": body.can_sleep,
            "continuous_cd": body.ccd,
            "linear_damp_mode": _REPLACES,
            "linear_damp": float(body.linear_damping),
            "angular_damp_mode": _REPLACES,
            "angular_damp": float(body.angular_damping),
        }
        if entity.material:
            properties |= {"contact_monitor": True, "max_contacts_reported": _CONTACTS_HEARD}
            properties |= {"script": script("level/prop"), "sounds": self._audio.sounds}
        return properties

    def _mover(self, mover: Mover, carrier: str | None) -> Properties:
        return {
            "script": script("level/mover"),
            "travel": vector(mover.travel),
            "orbit_radius": float(mover.orbit_radius),
            "period": float(mover.period),
            "eased": mover.eased,
            "spin_degrees": vector(mover.spin_degrees),
            "carrier": Link(f"../{self._name(carrier)}") if carrier else None,
        }

    def _parts(self, entity: Entity) -> list[Node]:
        shape, files, nodes = shape_of(self._sim, entity.id), self._files, list[Node]()
        assert shape
        name = entity.model.path if entity.model else f"{entity.id}."
        for index, (piece, place) in enumerate(pieces(shape)):
            number = f" {index + 1}" * bool(index)
            at: Properties = {} if np.array_equal(place, np.eye(4)) else {"transform": transform(place)}
            solid = collider(piece, entity.body.motion is Motion.DYNAMIC, files, name)
            nodes.append(Node(f"Shape{number}", "CollisionShape3D", {**at, "shape": solid}))
            if not entity.model:
                look = {"material_override": _material(entity), "mesh": mesh(piece, files, name)}
                nodes.append(Node(f"Mesh{number}", "MeshInstance3D", {**at, **look}))
        if entity.model:
            model = functools.partial(without_clips, models_of(self._sim).file(entity.model.path))
            scene = files.add_model(files.path_for("level", name) + ".glb", model)
            nodes.append(Node("Model", scene, {"scale": vector([entity.model.scale] * 3)}))
        return nodes

    def _join(self, entity: Entity, node: Node) -> None:
        for index, attachment in enumerate(entity.attachments):
            found = joint_node(attachment.joint)
            other = self._document.scene[attachment.to] if attachment.to else None
            if found is None or entity.body.sensor or (other and (other.body.sensor or not other.has_body)):
                kind = attachment.joint.__struct_config__.tag
                self._files.note(
                    f"entities.{printable(entity.id)}: its {kind} joint, as Godot has none like it"
                )
                continue
            ends = {
                "node_a": Link(f"../../{self._name(other.id)}", False) if other else None,
                "node_b": Link("..", False),
            }
            node.children.append(
                Node("Joint" + f" {index + 1}" * bool(index), found[0], {**found[1], **ends})
            )


def _upright(entity: Entity) -> Floats:
    """An entity's matrix. A character only turns about Y."""
    if entity.character:
        return compose(entity.position, quat_from_degrees((0, entity.angles[1], 0)))
    return entity.transform


def _material(entity: Entity) -> Resource:
    if entity.body.sensor:
        glass = {"transparency": 1, "albedo_color": color(entity.color, 0.25)}
        return Resource("StandardMaterial3D", glass, is_shared=True)
    if entity.finish not in _SPACINGS:
        return Resource(
            "StandardMaterial3D", {"albedo_color": color(entity.color), "roughness": 0.7}, is_shared=True
        )
    properties = {
        "shader": External("Shader", "scripts/level/surface.gdshader"),
        "shader_parameter/color": color(entity.color),
        "shader_parameter/spacing": _SPACINGS[entity.finish],
    }
    return Resource("ShaderMaterial", properties, is_shared=True)

"""The settings that the Godot export carries. Any other that a project uses is listed as left out."""

from msgspec import Struct

from cinder import anim, audio, physics, project
from cinder.export._left_out import IN_THE_MODEL, WHOLE, Carried
from cinder.input import InputMap

_CHARACTER = " ".join([*IN_THE_MODEL, "material character moves animator"])
_NODE = "threshold point"
_STRIP = "volume_db muted low_pass_hz high_pass_hz reverb_db"
_MOTOR = "anchor collide axis friction motor_speed motor_strength"

_FIELDS: dict[type[Struct], str] = {
    project.Document: "name player camera physics audio characters prefabs entities limits bindings",
    project.Player: f"{_CHARACTER} position heading_degrees",
    project.CharacterDesign: f"{_CHARACTER} id",
    project.Character: "design behaviour patrol controller animator moves",
    physics.CharacterSettings: """
        walk_speed run_speed sprint_speed crouch_speed acceleration braking turn_rate_degrees air_control
        jump_height time_to_apex fall_multiplier release_multiplier max_fall_speed coyote_time jump_buffer
        climb_kept height radius crouch_height step_height max_slope_degrees mass strength stick_to_lifts""",
    project.CameraSettings: "distance height pitch_degrees field_of_view_degrees lag audio_listener",
    project.Move: """
        id action trigger hold_time buffer priority when falling pushing alternate_walls min_speed max_speed
        reach during uses cooldown windup duration ends recovery windows overlay height distance direction
        curve momentum gravity fall_speed steering speed crouch climb refills state recovery_state fade sound
        recovery_sound hit""",
    project.MoveWindow: "start end moves kind",
    project.HitVolume: "bone offset radius phase push lift stagger sound",
    anim.AnimatorGraph: "parameters states transitions layers root_bone planting",
    anim.Planting: "sync match_rate matching inertialise left right more_legs",
    anim.Parameter: "name default kind expires",
    anim.Layer: "name mode weight weight_parameter mask exclude reference states transitions",
    anim.State: "id tree loop speed match_ground_speed events root_motion root_yaw keep_sway position",
    anim.Leaf: f"{_NODE} clip ground_speed plants in_place hold",
    anim.Blend1D: f"{_NODE} parameter children",
    anim.Blend2D: f"{_NODE} x y children",
    anim.Plant: "foot down up",
    anim.Event: "name phase sound bone",
    anim.Transition: "source target conditions duration exit_phase start_phase priority inertial mute",
    anim.Condition: "parameter above below equals",
    project.PhysicsSettings: "gravity collision",
    physics.LayerConfig: "layers pairs",
    project.Entity: """
        id name parent position angles shape model body character material audio_source color finish mover
        attachments sign prefab instance part""",
    project.PlacedModel: "path scale collider",
    project.Mover: "travel orbit_radius period eased spin_degrees",
    project.Attachment: "to joint",
    physics.BodySettings: """
        motion layer mass friction restitution linear_damping angular_damping gravity_scale ccd sensor
        can_sleep user_data""",
    physics.Box: "half_extents",
    physics.Sphere: "radius",
    physics.Capsule: "radius height",
    physics.Cylinder: "radius height",
    physics.ConvexHull: "points",
    physics.TriangleMesh: "vertices triangles double_sided",
    physics.HeightField: "heights spacing",
    physics.Compound: "parts",
    physics.Part: "shape position rotation",
    physics.Weld: "anchor collide",
    physics.BallJoint: "anchor collide",
    physics.Cone: "anchor collide axis swing_degrees",
    physics.Hinge: f"{_MOTOR} limits_degrees",
    physics.Slider: f"{_MOTOR} limits",
    project.AudioSettings: "mixer materials routes",
    audio.MixerSettings: f"{_STRIP} buses",
    audio.BusSettings: f"{_STRIP} id parent name duck",
    audio.Ducking: "by depth_db threshold_db attack release",
    audio.Material: "id family variants bus volume_db",
    audio.Variant: "path weight",
    audio.Route: "source target symmetric source_family target_family output",
    audio.AudioSource: "path bus volume_db pitch loop stream spatial fade_in attenuation",
    audio.Attenuation: "curve min_distance",
}

# The legs only serve settings that are listed themselves. The bindings and this joint are told of one by one.
_TOLD_ELSEWHERE = (anim.Leg, InputMap, physics.Distance)

FIELDS = {kind: tuple(names.split()) for kind, names in _FIELDS.items()}
CARRIED: Carried = {**FIELDS, **dict.fromkeys(_TOLD_ELSEWHERE, WHOLE)}

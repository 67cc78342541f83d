class_name CinderProp
extends RigidBody3D
## A loose body that is heard when it strikes something.

## In m/s. Slower contacts are things settling.
const QUIETEST := 0.7
const LOUDEST := 6.0

@export var sounds: CinderSounds

var _velocity_before := Vector3.ZERO
var _touching: Array[RID] = []


func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
	var touching: Array[RID] = []
	for index in state.get_contact_count():
		var other := state.get_contact_collider(index)
		if not (other in _touching or other in touching):
			_sound_impact(state, index)
		touching.append(other)
	_touching = touching
	_velocity_before = state.linear_velocity


func _sound_impact(state: PhysicsDirectBodyState3D, index: int) -> void:
	var other := state.get_contact_collider_object(index)
	# Of two props only one reports, so that they make one sound.
	if other == null or (other is CinderProp and other.get_instance_id() < get_instance_id()):
		return
	var relative := state.get_contact_collider_velocity_at_position(index) - _velocity_before
	var speed := relative.dot(state.get_contact_local_normal(index))
	if speed >= QUIETEST and not other is CinderCharacter:
		var material := sounds.route(get_meta(&"sound_material", &""), other)
		sounds.play(material, self, state.get_contact_local_position(index), speed / LOUDEST)

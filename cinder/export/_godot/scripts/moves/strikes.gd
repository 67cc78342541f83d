class_name CinderStrikes
extends RefCounted
## Has the hit volumes of a character's moves strike loose bodies and other characters.

## A blow that scatters a whole pile is still one blow.
const MOST_SOUNDS := 2

var _character: CinderCharacter
var _ball := SphereShape3D.new()
var _query := PhysicsShapeQueryParameters3D.new()


func _init(character: CinderCharacter) -> void:
	_character = character
	_query.shape = _ball


## Call it after the animator, since a volume rides on a bone.
func step() -> void:
	for state in _character.moves.states:
		var hit := state.move.hit
		if hit and state.phase == CinderMoveState.Phase[hit.phase.to_upper()]:
			_strike(state, hit)


func _strike(state: CinderMoveState, hit: CinderHit) -> void:
	var space := _character.motor.capsule.space
	var centre := _character.bone_position(hit.bone) + _character.global_basis * hit.offset
	_ball.radius = hit.radius
	_query.transform = Transform3D(Basis.IDENTITY, centre)
	var colliders := space.overlapping(_query)
	for body in colliders:
		var target := colliders[body] as PhysicsBody3D
		if body in state.struck or not (target is RigidBody3D or target is CharacterBody3D):
			continue
		var middle := _middle_of(target)
		if _is_in_sight(middle) or _is_in_sight(_point_on(body, colliders, middle)):
			state.struck.append(body)
			_push(target, middle, hit)
			if state.struck.size() <= MOST_SOUNDS:
				_character.play_sound(hit.sound, centre.move_toward(middle, hit.radius))
			_character.hit_landed.emit(state.move.id, target)


func _middle_of(target: PhysicsBody3D) -> Vector3:
	if target is CinderCharacter:
		return (target as CinderCharacter).waist()
	var state := PhysicsServer3D.body_get_direct_state(target.get_rid())
	return state.transform.origin + state.center_of_mass


func _point_on(body: RID, among: Dictionary[RID, Object], otherwise: Vector3) -> Vector3:
	var others: Array[RID] = [_character.get_rid()]
	others.append_array(among.keys())
	others.erase(body)
	_query.exclude = others
	return _character.get_world_3d().direct_space_state.get_rest_info(_query).get(
		"point", otherwise
	)


func _is_in_sight(point: Vector3) -> bool:
	var waist := _character.waist()
	return _character.motor.capsule.space.ray(waist, point - waist, true) == null


func _push(target: PhysicsBody3D, middle: Vector3, hit: CinderHit) -> void:
	var away := CinderCapsule.flat(middle - _character.global_position).normalized()
	if away == Vector3.ZERO:
		away = -_character.global_basis.z
	var velocity := away * hit.push + Vector3(0, hit.lift, 0)
	if target is CinderCharacter:
		(target as CinderCharacter).take_hit(velocity, hit.stagger)
	elif target is RigidBody3D:
		# What is heavier than the attacker moves the less for it.
		var body := target as RigidBody3D
		body.apply_central_impulse(velocity * minf(body.mass, _character.values.mass))

class_name CinderCamera
extends Camera3D
## Trails a character, and stays on its side of walls.
##
## The axes look_x, look_y and zoom turn it. So does the mouse, while it is captured or its right
## button is down.

const STEEPEST := deg_to_rad(80.0)
const RADIANS_A_SECOND := 2.4
const NOTCHES_A_SECOND := 10.0
## How long it takes to move back out from a wall, in seconds.
const RETURN_TIME := 0.25
## In the character's heights. Against a wall any nearer than this, it rises to look down.
const LEAST_ROOM := 0.9
const OVERHEAD := deg_to_rad(89.0)

@export var target: CinderCharacter
@export var bindings: CinderBindings

## Radians about +Y. At zero it looks along -Z.
var heading := 0.0
## Radians downward.
var pitch := 0.0
## Multiplies the distance in the character's values.
var zoom := 1.0

var _focus := Vector3.INF
var _distance := INF
var _first_pitch := NAN
var _duck := 0.0
var _rise := 0.0
# How far it may be from the middle of the character toward its focus, and from there backward.
var _room := Vector2.INF
var _query := PhysicsShapeQueryParameters3D.new()


func _ready() -> void:
	var probe := SphereShape3D.new()
	probe.radius = 0.2
	_query.shape = probe
	heading = target.global_rotation.y
	_follow(target.global_position, 0.0)


func _process(delta: float) -> void:
	var look := bindings.vector(&"look_x", &"look_y") * RADIANS_A_SECOND * delta
	_turn(look.x, look.y, bindings.value(&"zoom") * NOTCHES_A_SECOND * delta)
	_follow(target.get_global_transform_interpolated().origin, delta)


func _physics_process(delta: float) -> void:
	var middle := _middle(target.global_position)
	_room.x = minf(_clear(middle, _focus - middle), middle.distance_to(_focus) + 1.0)
	if target.motor.is_crouched or _duck > 0.0:
		_update_duck(middle, delta)
	var rise := 0.0 if _duck > 0.0 else _rise_for_room(middle.move_toward(_focus, _room.x))
	_rise = maxf(rise, _rise * (1.0 - _approach(delta, RETURN_TIME)))
	_room.y = _room_behind(middle, _duck)


func _unhandled_input(event: InputEvent) -> void:
	var is_looking := Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT)
	if (
		event is InputEventMouseMotion
		and (is_looking or Input.mouse_mode == Input.MOUSE_MODE_CAPTURED)
	):
		var moved := (event as InputEventMouseMotion).screen_relative
		var amounts: Array[float] = []
		for axis: StringName in [&"look_x", &"look_y", &"zoom"]:
			amounts.append(moved.dot(bindings.mouse.get(axis, Vector2.ZERO)))
		_turn(amounts[0], amounts[1], amounts[2])
	elif event is InputEventMouseButton and event.is_pressed():
		var button := (event as InputEventMouseButton).button_index
		_turn(
			0.0,
			0.0,
			float(button == MOUSE_BUTTON_WHEEL_UP) - float(button == MOUSE_BUTTON_WHEEL_DOWN)
		)


func _turn(right: float, down: float, notches: float) -> void:
	heading -= right
	pitch = clampf(pitch + down, -STEEPEST, STEEPEST)
	zoom = clampf(zoom * pow(0.9, notches), 0.35, 6.0)


func _follow(feet: Vector3, delta: float) -> void:
	var values := target.values
	if values.camera_pitch_degrees != _first_pitch:
		_first_pitch = values.camera_pitch_degrees
		pitch = deg_to_rad(_first_pitch)
	var wanted := feet + Vector3(0, values.camera_height + target.motor.step_offset, 0)
	if _focus.distance_to(wanted) > 20.0:
		_focus = wanted
	_focus = _focus.lerp(wanted, _approach(delta, values.camera_lag))
	# In at once, or a wall would show its inside. Out gently, or each pillar would jolt the view.
	var free := minf(_room.y, _reach())
	_distance = lerpf(minf(_distance, free), free, _approach(delta, RETURN_TIME))
	transform = _view(_middle(feet), _duck).translated_local(Vector3(0, 0, _distance))
	fov = values.camera_field_of_view_degrees


# The point that it looks at, and the way that it looks, when it has ducked by that share.
func _view(middle: Vector3, duck: float) -> Transform3D:
	var turn := _turned(minf(pitch - maxf(pitch, 0.0) * duck + _rise, OVERHEAD))
	return Transform3D(turn, middle.move_toward(_focus, _room.x).lerp(middle, duck))


func _turned(down: float) -> Basis:
	return Basis.from_euler(Vector3(-down, heading, 0))


# The least pitch to add for room behind it. Looking up from the floor is the player's choice, so
# only what blocks a level view counts.
func _rise_for_room(focus: Vector3) -> float:
	var low := maxf(pitch, 0.0)
	var high := OVERHEAD
	if _has_room(focus, low) or not _has_room(focus, high):
		return 0.0
	for _halving in 10:
		var middle := (low + high) / 2.0
		if _has_room(focus, middle):
			high = middle
		else:
			low = middle
	return high - pitch


func _has_room(focus: Vector3, down: float) -> bool:
	var room := minf(LEAST_ROOM * target.values.height, _reach())
	return _clear(focus, _turned(down).z * room) >= room


func _room_behind(middle: Vector3, duck: float) -> float:
	var view := _view(middle, duck)
	return minf(_clear(view.origin, view.basis.z * _reach()), _reach())


# It comes down to follow a crouch under something low, and stays down until it is past.
func _update_duck(middle: Vector3, delta: float) -> void:
	var low := _room_behind(middle, 1.0)
	var is_wanted := low > 0.35 * _reach() and _room_behind(middle, 0.0) < 0.85 * low
	_duck = lerpf(_duck, float(is_wanted), _approach(delta, 0.08 if is_wanted else RETURN_TIME))
	if is_wanted and _room_behind(middle, _duck) < low / 2.0:
		_duck = 1.0
	elif not is_wanted and _duck < 0.01:
		_duck = 0.0


func _reach() -> float:
	return target.values.camera_distance * zoom


# The focus may be inside a wall or a low roof. This point cannot be.
func _middle(feet: Vector3) -> Vector3:
	return feet + Vector3(0, minf(target.values.crouch_height, target.values.height) / 2.0, 0)


func _approach(delta: float, time: float) -> float:
	return 1.0 - exp(-delta / time) if time > 0.0 else 1.0


# How far it can go before scenery stops it. A camera that dodged every crate would never be still.
func _clear(from: Vector3, along: Vector3) -> float:
	var space := get_world_3d().direct_space_state
	var passed: Array[RID] = [target.get_rid()]
	_query.collision_mask = target.collision_mask
	for _attempt in 8:
		_query.exclude = passed
		_query.transform = Transform3D(Basis.IDENTITY, from)
		_query.motion = along
		var shares := space.cast_motion(_query)
		if shares[0] >= 1.0:
			break
		_query.transform = Transform3D(
			Basis.IDENTITY, from + along * shares[1] + along.normalized() * 0.01
		)
		_query.motion = Vector3.ZERO
		var hit := space.get_rest_info(_query)
		var collider := instance_from_id(hit.get("collider_id", 0))
		if not (collider is RigidBody3D or collider is CharacterBody3D):
			return along.length() * shares[0]
		passed.append(hit["rid"])
	return INF

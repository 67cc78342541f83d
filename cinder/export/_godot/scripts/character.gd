class_name CinderCharacter
extends CharacterBody3D
## A character that moves as it was tuned to in Cinder. Its origin is at its feet, and it faces -Z.
##
## It moves itself in each physics tick, so do not call [method move_and_slide] on it. Setting its
## position moves it there, and setting its [member velocity] launches it.

signal jumped
## It has come down on the ground, at this speed in m/s.
signal landed(speed: float)
@warning_ignore_start("unused_signal")
signal move_started(id: StringName)
signal move_ended(id: StringName)
signal hit_landed(id: StringName, target: PhysicsBody3D)
@warning_ignore_restore("unused_signal")
## It has done all that it does in this physics tick.
signal ticked

## Its collision shape is this much smaller all round than it is, so that loose bodies are pushed
## by its strength, and not by the physics engine, to which a character is irresistible.
const SKIN := 0.02

## Everything that was tuned. Changes take effect while the game runs.
@export var values: CinderValues
## What tells it what to do. With none, it stands.
@export var brain: CinderBrain
@export var sounds: CinderSounds
## What its feet are made of, which chooses its footsteps.
@export var sound_material := &""

var actions := CinderActions.new()
var motor := CinderMotor.new(self)
var moves := CinderMoves.new(self)
var root_motion := CinderRootMotion.new()
var tick_length := 1.0 / 60.0
## Its speed over the ground under it, in m/s, smoothed over about three ticks.
var speed := 0.0

var _strikes := CinderStrikes.new(self)
var _own_velocity := Vector2.ZERO
var _air_time := 0.0
var _moves_in_use: Array = []
# Where the last tick left it. Any difference is someone else's doing.
var _left_at := Transform3D(Basis.IDENTITY, Vector3.INF)
var _left_with := Vector3.ZERO

@onready var animator: CinderAnimator = $AnimationTree
@onready var _visual: Node3D = $Visual
@onready var _collider: CollisionShape3D = $CollisionShape3D


func _ready() -> void:
	motor.capsule.values = values
	motor.heading = global_rotation.y
	animator.event_fired.connect(_on_animation_event)
	if sounds:
		sounds.add_missing_buses()


func _physics_process(delta: float) -> void:
	tick_length = delta
	_follow_values()
	_follow_outside_changes()
	motor.ride(delta)
	if brain:
		actions.advance(brain.choose_actions(self), brain.heading)
	var drive := _steer()
	moves.step(drive)
	motor.step(drive, delta)
	_publish_motion()

	_set_parameters()
	animator.step(delta)
	root_motion.update(animator, actions, motor.heading, delta)
	_strikes.step()
	if motor.has_jumped:
		jumped.emit()
	if motor.landing_speed > 0.0:
		landed.emit(motor.landing_speed)
	if motor.landing_speed > 1.0:
		_play_footstep(motor.landing_speed / 7.0)
	ticked.emit()


## Puts its feet there, at rest. It keeps its heading, in radians about +Y, unless it is given one.
func teleport(feet: Vector3, heading := NAN) -> void:
	global_position = feet
	if not is_nan(heading):
		global_rotation = Vector3(0, heading, 0)
	motor.stop()
	velocity = Vector3.ZERO
	_left_with = velocity
	reset_physics_interpolation()


## Sets its velocity in the world, or with [param adds] adds to it. A big change ends its move.
func launch(by: Vector3, adds := false) -> void:
	var before := motor.velocity
	motor.launch(by, adds)
	moves.is_disturbed = moves.is_disturbed or before.distance_to(motor.velocity) > 1.0
	velocity = motor.velocity
	_left_with = velocity


## Knocks it back, and takes its control away for [param stagger] seconds.
func take_hit(push: Vector3, stagger: float) -> void:
	if push != Vector3.ZERO:
		var falling := Vector3(0, 0.0 if push.y > 0.0 else motor.vertical, 0)
		launch(push + (motor.ground_velocity if motor.is_grounded else falling))
	moves.stagger(stagger)


## Asks for a move, as a press of its action would.
func start_move(id: StringName) -> void:
	_follow_values()
	var state := moves.find(id)
	if state:
		state.is_requested = true
	else:
		push_error("%s has no move %s." % [name, id])


func waist() -> Vector3:
	return global_position + Vector3(0, motor.capsule.space.height / 2.0, 0)


## Where a bone of its model is in the world. With no such bone, that is its feet.
func bone_position(bone: StringName) -> Vector3:
	var joint: CinderJoint = animator.joints.get(bone)
	return joint.global_position() if joint else _visual.global_position


## Plays one of a sound material's sounds there, if it has any.
func play_sound(material: StringName, at: Vector3) -> void:
	if sounds:
		sounds.play(material, self, at)


func _follow_values() -> void:
	motor.capsule.values = values
	var present := values.moves.map(
		func(move: CinderMove) -> Array: return [move, move.priority] if move else []
	)
	if present != _moves_in_use:
		_moves_in_use = present
		moves.use(values.moves)
	motor.capsule.fit(motor.is_crouched, true)


func _follow_outside_changes() -> void:
	if not global_basis.is_equal_approx(_left_at.basis):
		motor.heading = global_rotation.y
	if global_position != _left_at.origin:
		motor.place(global_position)
		moves.is_disturbed = true
	if velocity != _left_with:
		launch(velocity)


func _wanted_speed() -> float:
	if motor.is_crouched:
		return values.crouch_speed
	if actions.is_held(&"strafe"):
		return values.walk_speed
	if actions.is_held(&"sprint"):
		return values.sprint_speed
	return values.walk_speed if actions.is_held(&"walk") else values.run_speed


func _is_strafing() -> bool:
	return actions.is_held(&"strafe") and not motor.is_crouched


func _steer() -> CinderDrive:
	var drive := CinderDrive.new()
	drive.velocity = actions.stick_velocity(_wanted_speed())
	drive.jump = actions.is_held(&"jump")
	drive.crouch = actions.is_held(&"crouch")
	if _is_strafing():
		drive.facing = actions.heading
	root_motion.apply(drive)
	return drive


func _publish_motion() -> void:
	var shape := _collider.shape as CapsuleShape3D
	var space := motor.capsule.space
	if not is_equal_approx(shape.height + shape.radius, space.height + space.radius - 3.0 * SKIN):
		shape.radius = space.radius - SKIN
		shape.height = space.height - 2.0 * SKIN
		_collider.position.y = space.height / 2.0
	var pose := Transform3D(Basis(Vector3.UP, motor.heading), motor.capsule.feet)
	global_transform = pose
	# Only this call sets is_on_floor() and its kin. So it feels for the floor and any wall, and
	# is then put back.
	var down := Vector3.DOWN if motor.is_grounded else Vector3.UP * 0.01
	var ahead := motor.blocked.normalized() if motor.blocked.length() > 0.05 else Vector3.ZERO
	floor_max_angle = 0.0
	if motor.is_grounded and motor.capsule.ground:
		var tilt := motor.capsule.ground.normal.angle_to(Vector3.UP)
		floor_max_angle = clampf(tilt + 0.4, deg_to_rad(values.max_slope_degrees), 1.55)
	floor_snap_length = space.radius if motor.is_grounded else 0.0
	velocity = (down + ahead) * 2.0 * SKIN / tick_length
	move_and_slide()
	if motor.is_grounded:
		apply_floor_snap()
	global_transform = pose
	velocity = motor.velocity
	_visual.position.y = motor.step_offset
	_left_at = global_transform
	_left_with = velocity


func _set_parameters() -> void:
	# A short lag hides the single slow ticks of meeting a step, which would make the legs twitch.
	var share := 1.0 - pow(0.7, tick_length * 60.0)
	var own := (motor.velocity - motor.ground_velocity).rotated(Vector3.UP, -motor.heading)
	speed = lerpf(speed, (own if motor.is_grounded else CinderCapsule.flat(own)).length(), share)
	if speed <= 0.0001:
		speed = 0.0
	_own_velocity = _own_velocity.lerp(Vector2(own.x, -own.z), share)
	_air_time = 0.0 if motor.is_grounded else _air_time + tick_length
	var signals: Dictionary[StringName, float] = {
		&"speed": speed,
		&"right_speed": _own_velocity.x,
		&"forward_speed": _own_velocity.y,
		&"wanted_speed": actions.tilt() * _wanted_speed(),
		&"vertical_speed": motor.velocity.y,
		&"grounded": float(motor.is_grounded),
		&"crouched": float(motor.is_crouched),
		&"strafing": float(_is_strafing()),
		&"root_motion": float(root_motion.is_leading),
		&"jumped": float(motor.has_jumped),
		&"air_time": _air_time,
	}
	for parameter in animator.parameter_values:
		if parameter in signals:
			animator.set_value(parameter, signals[parameter])
		elif parameter in animator.graph.triggers:
			if actions.is_pressed(parameter):
				animator.set_value(parameter, 1.0)
		elif actions.is_held(parameter) or actions.is_released(parameter):
			animator.set_value(parameter, actions.value(parameter))


func _on_animation_event(event: CinderEvent) -> void:
	if event.name == &"footstep":
		if speed <= 0.3:  # A gait's phase runs on while it stands.
			return
		if motor.is_grounded and motor.landing_speed <= 1.0:
			_play_footstep(0.2 + 0.8 * speed / 7.0)
	play_sound(event.sound, bone_position(event.bone))


func _play_footstep(strength: float) -> void:
	var ground := motor.capsule.ground
	if sounds and ground and ground.exists():
		sounds.play(sounds.route(sound_material, ground.collider), self, global_position, strength)

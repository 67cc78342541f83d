class_name CinderMoveMotion
extends RefCounted
## What a running move asks of the motor. It only sets velocities, so collision has the last word.

## The share of a climb in which it rises. In the rest it goes forward.
const RISE_SHARE := 0.7
## The speed at which a climb closes the gap to its wall, in m/s.
const CATCH_UP := 3.0
## Multiplies the turn rate, so that it faces the way that it is sent.
const QUICK_TURN := 3.0
## A climb ends by pressing this much further down.
const ONTO_FLOOR := 0.01

var _character: CinderCharacter
var _senses: CinderSenses


static func along(heading: float, speed: float) -> Vector3:
	return Vector3(-sin(heading), 0, -cos(heading)) * speed


## The share of the area under a move's curve that lies in its first ticks.
static func progress(move: CinderMove, ticks: int) -> float:
	var curve := move.curve
	var time := minf(1.0, float(ticks) / maxi(CinderMoveState.to_ticks(move.duration), 1))
	var area := 0.0
	var total := 0.0
	for index in curve.size() - 1:
		var part := clampf(time * (curve.size() - 1) - index, 0.0, 1.0)
		area += part * (curve[index] + (curve[index + 1] - curve[index]) * part / 2.0)
		total += (curve[index] + curve[index + 1]) / 2.0
	return area / total if total > 0.0 else time


## The phases of a move's clip before and after this tick. They are negative if it has its own rate.
static func clip_phases(state: CinderMoveState) -> Vector2:
	var move := state.move
	var windup := CinderMoveState.to_ticks(move.windup)
	var duration := CinderMoveState.to_ticks(move.duration)
	var recovery := CinderMoveState.to_ticks(move.recovery)
	var ticks := state.ticks_in_phase
	if state.phase == CinderMoveState.Phase.RECOVERY and move.recovery_state:
		return Vector2(ticks - 1, ticks) / maxi(recovery, 1)
	if move.climb and state.phase == CinderMoveState.Phase.WINDUP:
		return Vector2.ONE * progress(move, state.skipped)
	if move.climb:
		ticks = (
			duration + 1 if state.phase == CinderMoveState.Phase.RECOVERY else state.skipped + ticks
		)
		return Vector2(progress(move, ticks - 1), progress(move, ticks))
	if duration == 0:
		return -Vector2.ONE
	if state.phase != CinderMoveState.Phase.WINDUP:
		ticks += windup + (duration if state.phase == CinderMoveState.Phase.RECOVERY else 0)
	var whole := windup + duration + (0 if move.recovery_state else recovery)
	return Vector2(mini(ticks, whole) - 1, mini(ticks, whole)) / whole


func _init(character: CinderCharacter, senses: CinderSenses) -> void:
	_character = character
	_senses = senses


## Fixes the way that a move goes, as it starts.
func aim(state: CinderMoveState) -> void:
	var move := state.move
	var actions := _character.actions
	var follows_stick := move.direction == "stick" and actions.tilt() > 0.0
	state.face = {"ledge": _senses.ledge, "wall": _senses.last_wall}.get(state.place)
	state.heading = actions.stick_heading() if follows_stick else _character.motor.heading
	state.last_speed = 0.0
	state.forward = 0.0
	state.skipped = 0
	if state.face == null:
		return
	if state.place == "wall":
		state.wall_heading = CinderMoveState.heading_toward(state.face.normal)
		state.wall_height = _character.motor.capsule.feet.y
	if move.direction == "away":
		state.heading = CinderMoveState.heading_toward(-state.face.normal)
	elif move.distance == 0.0:
		state.heading = CinderMoveState.heading_toward(state.face.normal)
	if move.climb:
		_aim_climb(state)


## Does what the move's phase does in this tick.
func apply(state: CinderMoveState, drive: CinderDrive) -> void:
	var move := state.move
	drive.crouch = drive.crouch or move.crouch
	if move.speed >= 0.0 and not drive.is_exact:
		drive.velocity = _character.actions.stick_velocity(move.speed)
	if move.overlay:
		drive.control *= move.steering
		return
	if state.phase == CinderMoveState.Phase.RECOVERY:
		if not drive.is_exact:  # A clip's root motion plays on.
			drive.velocity = Vector3.ZERO
		return

	var sets_off := state.phase == CinderMoveState.Phase.ACTIVE and state.ticks_in_phase == 1
	var leaves := move.direction == "away" and state.phase == CinderMoveState.Phase.ACTIVE
	if state.face and state.face.exists() and (sets_off or not leaves):
		drive.carrier = state.face
		state.heading += state.face.state().angular_velocity.y * _character.tick_length
	if move.climb:
		_climb(state, drive)
	elif state.phase == CinderMoveState.Phase.WINDUP:
		_hold_still(state, drive)
	else:
		_act(state, drive, sets_off, leaves)


## Leaves the motor what remains of a move's speed, as its active phase ends.
func hand_back(state: CinderMoveState, wanted: Vector3, drive: CinderDrive) -> void:
	if state.move.distance != 0.0 or state.move.climb:
		var way := along(state.heading, -1.0 if state.last_speed < 0.0 else 1.0)
		var speed := absf(state.last_speed)
		drive.run = way * clampf(wanted.dot(way), state.move.momentum * speed, speed)


func _aim_climb(state: CinderMoveState) -> void:
	# A lower ledge joins the same climb part of the way up, so that the clip's hands still meet it.
	var joins_at := RISE_SHARE * (1.0 - _senses.ledge_height / state.move.reach)
	var duration := CinderMoveState.to_ticks(state.move.duration)
	while state.skipped + 1 < duration and progress(state.move, state.skipped + 1) <= joins_at:
		state.skipped += 1
	state.lift = _senses.lift
	state.gap = _senses.gap
	state.across = _senses.across
	state.drop = _senses.drop


func _hold_still(state: CinderMoveState, drive: CinderDrive) -> void:
	drive.velocity = Vector3.ZERO
	drive.is_exact = not _character.motor.is_grounded
	drive.vertical = 0.0
	drive.gravity = 0.0
	if state.face or state.move.distance != 0.0:
		_turn_quickly(state, drive)


func _act(state: CinderMoveState, drive: CinderDrive, sets_off: bool, leaves: bool) -> void:
	var move := state.move
	drive.gravity = move.gravity
	drive.fall_speed = move.fall_speed
	drive.control *= move.steering
	if sets_off and (move.height > 0.0 or move.gravity == 0.0):
		drive.vertical = _takeoff_speed(move, leaves)
	if move.distance != 0.0:
		_travel(state, drive)
	elif state.face:
		if state.place == "wall" and _senses.wall and not leaves:
			state.face = _senses.wall
			state.heading = CinderMoveState.heading_toward(state.face.normal)
		drive.facing = state.heading


func _travel(state: CinderMoveState, drive: CinderDrive) -> void:
	var move := state.move
	var delta := _character.tick_length
	if _character.actions.tilt() > 0.0 and state.ticks_in_phase > 1:
		var most := move.steering * deg_to_rad(_character.values.turn_rate_degrees) * delta
		state.heading = rotate_toward(state.heading, _character.actions.stick_heading(), most)
	var share := progress(move, state.ticks_in_phase) - progress(move, state.ticks_in_phase - 1)
	state.last_speed = move.distance * share / delta
	drive.velocity = along(state.heading, state.last_speed)
	drive.is_exact = true
	_turn_quickly(state, drive)


func _climb(state: CinderMoveState, drive: CinderDrive) -> void:
	var move := state.move
	var motor := _character.motor
	var delta := _character.tick_length
	var is_active := state.phase == CinderMoveState.Phase.ACTIVE
	var ticks := state.skipped + (state.ticks_in_phase if is_active else 0)
	var after := _climbed(state, ticks)
	var change := after - _climbed(state, ticks - 1) if is_active else Vector2.ZERO
	# A wall that leans back holds it off for a time, so it goes by how far it has really got.
	if state.ticks > 1:
		state.forward += (motor.run - motor.blocked).dot(along(state.heading, delta))
	var behind := (state.gap + after.x - state.forward) / delta
	state.last_speed = change.x / delta
	drive.velocity = along(state.heading, clampf(behind, 0.0, state.last_speed + CATCH_UP))
	drive.is_exact = true
	var is_last := is_active and ticks >= CinderMoveState.to_ticks(move.duration)
	drive.vertical = (change.y - (state.drop + ONTO_FLOOR if is_last else 0.0)) / delta
	drive.gravity = 0.0
	drive.fall_speed = INF
	_turn_quickly(state, drive)


# How far across and how far up a climb should be after so many ticks.
func _climbed(state: CinderMoveState, ticks: int) -> Vector2:
	var first := progress(state.move, state.skipped)
	var share := progress(state.move, ticks)
	var across := state.across * maxf(0.0, share - RISE_SHARE) / (1.0 - RISE_SHARE)
	return Vector2(across, state.lift * minf(1.0, (share - first) / maxf(RISE_SHARE - first, 1e-6)))


func _turn_quickly(state: CinderMoveState, drive: CinderDrive) -> void:
	drive.facing = state.heading
	drive.control = QUICK_TURN


# The speed from which it rises by just the move's height, over the ground or wall that it leaves.
func _takeoff_speed(move: CinderMove, leaves_wall: bool) -> float:
	var lift := 0.0
	if _character.motor.is_grounded:
		lift = _character.motor.ground_velocity.y
	elif leaves_wall and _senses.wall:
		lift = _senses.wall.velocity_at(_senses.wall.point).y
	var low := 0.0
	var high := 1e5 if move.height > 0.0 else 0.0
	while high - low > 1e-7:
		var speed := (low + high) / 2.0
		if _rise_from(speed, move, maxf(-lift, 0.0)) < move.height:
			low = speed
		else:
			high = speed
	return high


# How far it rises from a speed: under the move's gravity while that lasts, and then the usual.
# Over a platform that is sinking, the last of the rise is a fall in the world.
func _rise_from(speed: float, move: CinderMove, sinking: float) -> float:
	var lasts := maxi(CinderMoveState.to_ticks(move.duration), 1) * _character.tick_length
	if move.duration == 0.0 and move.ends != "on_time":
		lasts = INF
	var rise := 0.0
	for is_during: bool in [true, false]:
		var gravity := _character.motor.rising_gravity() * (move.gravity if is_during else 1.0)
		var left := lasts if is_during else INF
		for is_fall: bool in [false, true]:
			var spare := speed if is_fall else speed - sinking
			if spare > 0.0:
				var pull := gravity * (_character.values.fall_multiplier if is_fall else 1.0)
				var time := minf(left, spare / pull) if pull > 0.0 else left
				rise += (speed - pull * time / 2.0) * time
				speed -= pull * time
				left -= time
	return rise

class_name CinderMotor
extends RefCounted
## The feel of a character: how it accelerates, turns, jumps, falls and rides on platforms.

## How fast [member step_offset] dies away, per second.
const STEP_SMOOTHING := 14.0

var capsule: CinderCapsule
var stride: CinderStride

## Radians about +Y. At zero it faces -Z.
var heading := 0.0
var is_grounded := false
var is_crouched := false
## Its level velocity under its own power.
var run := Vector3.ZERO
## The part of its level velocity that something stopped in the last tick.
var blocked := Vector3.ZERO
## Its upward speed in the air.
var vertical := 0.0

## How it really moved in the last tick, in the world.
var velocity := Vector3.ZERO
## The part of that which is its platform's.
var ground_velocity := Vector3.ZERO
var has_jumped := false
## How fast it came down, if it landed in the last tick.
var landing_speed := 0.0
## How far above its feet to draw it, so that it glides over steps.
var step_offset := 0.0

var _values: CinderValues:
	get:
		return capsule.values
# The level velocity of the platform that it left, which it keeps until it lands.
var _inherited := Vector3.ZERO
var _is_in_jump := false
var _jump_was_held := false
var _coyote_left := 0.0
var _buffer_left := 0.0
var _carrier: CinderContact
var _carrier_pose := Transform3D.IDENTITY
# How fast its carrier has already moved it in this tick.
var _carried := Vector3.ZERO


func _init(body: CharacterBody3D) -> void:
	capsule = CinderCapsule.new(body)
	stride = CinderStride.new(capsule)


## Its gravity on the way up, which follows from its jump. One that cannot jump must still fall.
func rising_gravity() -> float:
	if _values.jump_height <= 0.0:
		return 9.81
	return 2.0 * _values.jump_height / (_values.time_to_apex * _values.time_to_apex)


## Whether it is on the ground, or was within its coyote time.
func can_push_off(delta: float) -> bool:
	return is_grounded or _coyote_left > delta


## Whether this tick would start a jump, if no move stood in the way.
func would_jump(is_held: bool, delta: float) -> bool:
	var is_asked := (is_held and not _jump_was_held) or _buffer_left > delta
	return is_asked and can_push_off(delta) and _values.jump_height > 0.0


## Puts it there, as fast as it was going.
func place(feet: Vector3) -> void:
	capsule.place(feet)
	is_grounded = vertical <= 0.0 and stride.has_footing()
	_carrier = null


func stop() -> void:
	run = Vector3.ZERO
	blocked = Vector3.ZERO
	velocity = Vector3.ZERO
	ground_velocity = Vector3.ZERO
	vertical = 0.0
	step_offset = 0.0
	_inherited = Vector3.ZERO
	_is_in_jump = false
	_coyote_left = 0.0
	_buffer_left = 0.0


## Gives it a velocity in the world that is not of its own making, or with [param adds] adds one.
func launch(asked: Vector3, adds: bool) -> void:
	var level := CinderCapsule.flat(asked)
	var given := ground_velocity if is_grounded else _inherited + Vector3(0, vertical, 0)
	var rises := asked.y > (ground_velocity.y if is_grounded and not adds else 0.0)
	var stays_down := is_grounded and not rises
	if stays_down:
		run = run + level if adds else level - CinderCapsule.flat(given)
	elif adds:
		given += asked
	else:
		# What it ran at stays its own, or a held stick would add its run a second time.
		run = level.normalized() * clampf(run.dot(level.normalized()), 0.0, level.length())
		given = asked - run
	velocity = run + given
	if not adds:
		blocked = Vector3.ZERO
	if stays_down:
		return
	_leave_ground(given)
	if rises or not adds:
		ground_velocity = Vector3.ZERO
		_is_in_jump = false
		_coyote_left = 0.0


## Moves and turns it as its platform has moved since the last tick. Call it before [method step].
func ride(delta: float) -> void:
	_carried = Vector3.ZERO
	if _carrier == null or not _carrier.exists():
		return
	var pose := _carrier.state().transform
	var start := capsule.feet
	var end := start + _carrier.velocity_at(start) * delta  # A conveyor belt has only a velocity.
	if pose != _carrier_pose:
		var change := pose * _carrier_pose.affine_inverse()
		var centre := Vector3(0, _values.radius, 0)
		end = change * (start + centre) - centre
		var gaze := change.basis * Vector3.FORWARD.rotated(Vector3.UP, heading)
		heading = atan2(-gaze.x, -gaze.z)
	if end != start:
		capsule.place(end)
		_carried = (end - start) / delta


## Takes it through one tick.
func step(drive: CinderDrive, delta: float) -> void:
	capsule.begin_tick(delta)
	landing_speed = 0.0
	step_offset /= 1.0 + STEP_SMOOTHING * delta
	if drive.crouch != is_crouched and capsule.fit(drive.crouch):
		is_crouched = drive.crouch
	_steer(drive, delta)

	var underfoot := _platform_velocity() if is_grounded else Vector3.ZERO
	var is_dropped := (
		ground_velocity.y - underfoot.y > rising_gravity() * _values.fall_multiplier * delta
	)
	has_jumped = _starts_jump(drive, delta)
	if has_jumped:
		_jump(underfoot)
	elif not is_nan(drive.vertical) and (drive.vertical > 0.0 or not is_grounded):
		_push_off(drive, underfoot)
	elif is_grounded and is_dropped and not _values.stick_to_lifts:
		_leave_ground(ground_velocity)

	if is_grounded:
		_walk(underfoot, delta)
	else:
		_fly(drive, delta)
	_carrier = _platform() if is_grounded else drive.carrier
	if _carrier:
		_carrier_pose = _carrier.state().transform


func _steer(drive: CinderDrive, delta: float) -> void:
	# Speed into an obstacle is kept only while it is asked for, or it would hold it to a wall.
	var wanted := drive.velocity
	var asked := maxf(0.0, wanted.dot(blocked.normalized()))
	run = _without_push(drive.run if drive.run.is_finite() else run, asked)
	var rate := _values.acceleration
	if wanted.dot(run) < run.length_squared():
		# Reversing is at least as quick as starting, however soft the brakes are.
		var turns := wanted.length_squared() >= run.length_squared() or wanted.dot(run) < 0.0
		rate = maxf(_values.braking, rate) if turns else _values.braking
	var grip := drive.control * (1.0 if is_grounded else _values.air_control)
	run = wanted if drive.is_exact else run.move_toward(wanted, rate * grip * delta)

	if not is_nan(drive.facing) or wanted.length_squared() > 1e-6:
		var aim := atan2(-wanted.x, -wanted.z) if is_nan(drive.facing) else drive.facing
		var most := deg_to_rad(_values.turn_rate_degrees) * drive.control * delta
		heading = angle_difference(0.0, rotate_toward(heading, aim, most))


func _without_push(level: Vector3, allowed: float) -> Vector3:
	if blocked.length() < 0.05:
		return level
	var way := blocked.normalized()
	return level - way * clampf(level.dot(way) - allowed, 0.0, blocked.length())


func _starts_jump(drive: CinderDrive, delta: float) -> bool:
	# Half a tick of slack keeps a window of a whole number of ticks from hanging on rounding.
	var is_pressed := drive.jump and not _jump_was_held
	_jump_was_held = drive.jump
	_buffer_left = _values.jump_buffer + delta / 2.0 if is_pressed else _buffer_left - delta
	_coyote_left = _values.coyote_time + delta / 2.0 if is_grounded else _coyote_left - delta
	if drive.takes_jump:
		_buffer_left = 0.0
	if drive.blocks_jump or minf(_buffer_left, _coyote_left) <= 0.0 or _values.jump_height <= 0.0:
		return false
	_buffer_left = 0.0
	_coyote_left = 0.0
	return true


func _jump(underfoot: Vector3) -> void:
	var climb := 0.0
	if is_grounded:
		var planned := stride.along_ground(run)
		if planned.y > 0.0:
			# Running uphill against a wall is no climb.
			var across := CinderCapsule.flat(planned)
			var made := (velocity - underfoot).dot(across) / across.length_squared()
			var kept := _values.climb_kept * clampf(made, 0.0, 1.0)
			climb = planned.y * kept
			run = run.lerp(across, kept)
		_leave_ground(underfoot)
	vertical = underfoot.y + 2.0 * _values.jump_height / _values.time_to_apex + climb
	_is_in_jump = true


func _push_off(drive: CinderDrive, underfoot: Vector3) -> void:
	if is_grounded:
		_leave_ground(underfoot)
	var from := drive.carrier.velocity_at(capsule.feet) if drive.carrier else underfoot
	vertical = drive.vertical + from.y
	_is_in_jump = false
	_coyote_left = 0.0


func _leave_ground(with_velocity: Vector3) -> void:
	is_grounded = false
	_inherited = CinderCapsule.flat(with_velocity)
	vertical = with_velocity.y


# There is no gravity here: it would make it creep down slopes and slip off the edges of steps.
func _walk(underfoot: Vector3, delta: float) -> void:
	var start := capsule.feet
	var planned := stride.along_ground(run)
	var stands := stride.take(planned, delta)

	# Of the change in height, only what the slope accounts for is velocity. The rest is steps.
	var moved := capsule.feet - start
	var travel := CinderCapsule.flat(moved) / delta
	var pace := CinderCapsule.flat(planned).length()
	var climb := planned.y * minf(1.0, travel.length() / pace) if pace > 0.0 else 0.0
	velocity = travel + Vector3(0, climb, 0) + underfoot
	ground_velocity = underfoot
	blocked = run - travel * (run.length() / pace) if pace > 0.0 else Vector3.ZERO
	if not stands:
		_leave_ground(underfoot)
		return
	capsule.press_on_ground()
	if pace > 0.0:
		var most := stride.highest_step()
		step_offset = clampf(step_offset - moved.y + climb * delta, -most, most)


func _fly(drive: CinderDrive, delta: float) -> void:
	var lift := 0.0
	if drive.carrier:
		var own := drive.carrier.velocity_at(capsule.feet)
		_inherited = CinderCapsule.flat(own)
		lift = own.y
	vertical -= lift
	var rise := _fall(drive, delta) + lift
	vertical += lift
	var start := capsule.feet
	var across := run + _inherited
	capsule.sweep(across + Vector3(0, rise, 0) - _carried, true)
	var travel := (capsule.feet - start) / delta + _carried

	# A flat ceiling ends the rise, and a glancing one only slows it.
	if rise > 0.0 and travel.y < rise - 0.01:
		for contact in capsule.contacts:
			if contact.is_touched and contact.normal.y < -0.1:
				vertical = minf(vertical, vertical * (1.0 - contact.normal.y ** 2))

	var underfoot := _platform_velocity()
	if capsule.footing == CinderCapsule.Footing.GROUND and underfoot.y >= vertical:
		_land(across, travel, underfoot)
		return
	blocked = across - CinderCapsule.flat(travel)
	_inherited = _without_push(_inherited, 0.0)
	velocity = Vector3(travel.x, travel.y if capsule.is_supported() else vertical, travel.z)
	ground_velocity = Vector3.ZERO


func _land(across: Vector3, travel: Vector3, underfoot: Vector3) -> void:
	is_grounded = true
	landing_speed = underfoot.y - vertical
	run = across - CinderCapsule.flat(underfoot)
	blocked = Vector3.ZERO
	vertical = 0.0
	velocity = Vector3(travel.x, underfoot.y, travel.z)
	ground_velocity = underfoot
	_inherited = Vector3.ZERO
	_is_in_jump = false


# Applies gravity, and returns the mean upward speed over the tick. Each part of the tick is an
# exact parabola, so a jump is as high at any tick rate.
func _fall(drive: CinderDrive, delta: float) -> float:
	var gravity := rising_gravity() * drive.gravity
	var left := delta
	var travel := 0.0
	if vertical > 0.0:
		var pull := (
			gravity * (_values.release_multiplier if _is_in_jump and not drive.jump else 1.0)
		)
		var time := minf(delta, vertical / pull) if pull > 0.0 else delta
		travel = (vertical - pull * time / 2.0) * time
		vertical = 0.0 if time < delta else vertical - pull * delta
		left -= time
	var fastest := drive.fall_speed if drive.fall_speed >= 0.0 else _values.max_fall_speed
	var end := maxf(vertical - gravity * _values.fall_multiplier * left, -fastest)
	travel += (vertical + end) / 2.0 * left
	vertical = end
	return travel / delta


# Never a loose body: that reports its reaction to our own weight, and inheriting it is a launch.
func _platform() -> CinderContact:
	return capsule.ground if capsule.ground and capsule.ground.is_scenery() else null


func _platform_velocity() -> Vector3:
	var platform := _platform()
	return platform.velocity_at(capsule.feet) if platform else Vector3.ZERO

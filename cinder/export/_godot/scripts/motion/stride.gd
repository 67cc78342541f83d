class_name CinderStride
extends RefCounted
## One tick's movement over the ground: along slopes, up steps and down them.

## How far past the rounding of an edge to look for a tread, in metres.
const ONTO_TREAD := 0.02
## It follows the edge of a drop down no faster than this, in m/s.
const FASTEST_ROLL_OFF := 1.0
const TOLERANCE := 0.0001

var _capsule: CinderCapsule
var _velocity := Vector3.ZERO
var _delta := 0.0
var _start := Vector3.ZERO
var _goal := Vector3.ZERO
var _length := 0.0
var _highest_foothold := 0.0
var _reach := 0.0


func _init(capsule: CinderCapsule) -> void:
	_capsule = capsule


## A step of exactly [member CinderValues.step_height] must still be climbed.
func highest_step() -> float:
	return _capsule.values.step_height + 0.005 if _capsule.values.step_height > 0.0 else 0.0


## A level velocity, tilted to run along the slope underfoot at the same speed and bearing.
func along_ground(run: Vector3) -> Vector3:
	if run.is_zero_approx() or _capsule.ground == null or _capsule.ground.surface.y > 0.9999:
		return run
	# The edge of a step has a normal like a slope's, but the floor below does not share it.
	var normal := _capsule.ground.surface
	var below := _floor_under(_capsule.feet)
	if below == null or below.normal.dot(normal) < 0.97 or below.normal.y > 0.9999:
		return run
	return (run - Vector3(0, run.dot(normal) / normal.y, 0)).normalized() * run.length()


## Part of the way over a step's edge the contact is steep, but there is a floor just below.
func has_footing() -> bool:
	if _capsule.footing == CinderCapsule.Footing.STEEP:
		return _has_floor(_capsule.feet, _capsule.ground)
	return _capsule.footing == CinderCapsule.Footing.GROUND


## Moves the capsule, and returns whether it is still on the ground.
func take(velocity: Vector3, delta: float) -> bool:
	_plan(velocity, delta)
	_capsule.sweep(velocity)
	var is_there := _capsule.feet.distance_to(_goal) < TOLERANCE + 0.001 * _length
	if is_there and _capsule.footing == CinderCapsule.Footing.GROUND:
		# Left hovering at the very limit of touch, it would lose the floor by chance.
		var ground := _capsule.ground
		if ground.normal == Vector3.UP and ground.gap > 0.8 * CinderSpace.TOUCH:
			_capsule.feet.y = minf(_capsule.feet.y, ground.point.y)
		return true
	var rose := _capsule.feet.y > maxf(_goal.y, _start.y) + TOLERANCE
	var is_off_course := _length > 0.0 and _miss(_capsule.feet) > 0.005 * _length
	if is_off_course and (rose or _meets_step()) and _step_over():
		return true
	return _seat()


func _plan(velocity: Vector3, delta: float) -> void:
	_velocity = velocity
	_delta = delta
	_start = _capsule.feet
	_goal = _start + velocity * delta
	_length = _miss(_start)
	var underfoot := _capsule.ground.point.y if _capsule.ground else _start.y
	_highest_foothold = underfoot + highest_step() + maxf(velocity.y * delta, 0.0)
	# Far enough to follow the steepest walkable slope down.
	var steepest := tan(deg_to_rad(minf(_capsule.values.max_slope_degrees, 60.0)))
	_reach = highest_step() + 0.02 + velocity.length() * delta * steepest


func _miss(feet: Vector3) -> float:
	return CinderCapsule.flat(feet - _goal).length()


func _floor_under(feet: Vector3) -> CinderContact:
	var radius := _capsule.values.radius
	return _capsule.floor_below(feet + Vector3(0, radius, 0), radius + maxf(highest_step(), radius))


# On steep stairs the capsule's centre is over the tread after next, so look beside the edge too.
func _has_floor(feet: Vector3, touched: CinderContact) -> bool:
	if _floor_under(feet):
		return true
	var beside := (
		touched.point + (CinderCapsule.flat(touched.normal).normalized() + Vector3.UP) * ONTO_TREAD
	)
	return _capsule.floor_below(beside, highest_step() + ONTO_TREAD) != null


# Whether there is a walkable top, low enough to step onto, just beyond a contact.
func _leads_to_tread(touched: CinderContact) -> bool:
	var over := touched.point - CinderCapsule.flat(touched.normal).normalized() * ONTO_TREAD
	over.y = _highest_foothold + ONTO_TREAD
	var depth := over.y - touched.point.y + ONTO_TREAD
	var tread := _capsule.floor_below(over, depth) if depth > 0.0 else null
	if tread == null:
		return false
	var back := CinderCapsule.flat(touched.point - tread.point)
	return tread.point.y - back.dot(tread.normal) / tread.normal.y <= _highest_foothold


func _is_foothold(touched: CinderContact) -> bool:
	if touched.point.y > _highest_foothold:
		return false
	return _capsule.is_walkable(touched.normal) or _leads_to_tread(touched)


func _meets_step() -> bool:
	for contact in _capsule.contacts:
		var is_in_way := contact.normal.dot(_velocity) < 0.0 and contact.normal.y < 0.9999
		if contact.is_touched and is_in_way and _leads_to_tread(contact):
			return true
	return false


# Up, across and down again, if that ends on a foothold and nearer the goal.
func _step_over() -> bool:
	var without := _capsule.feet
	var lift := maxf(_highest_foothold - _start.y + ONTO_TREAD, 0.0)
	var ceiling := _capsule.space.cast_vertically(_start, lift)
	if ceiling:
		lift = ceiling.gap
	_capsule.place(_start + Vector3(0, lift, 0))
	_capsule.sweep(CinderCapsule.flat(_velocity))
	var across := _capsule.feet
	var landing := _capsule.space.cast_vertically(across, -lift - _reach)
	var is_nearer := _miss(across) < _miss(without) - 0.002 * _length
	var is_better := landing != null and is_nearer and _is_foothold(landing)
	_capsule.place(across - Vector3(0, landing.gap, 0) if is_better else without)
	return is_better


# Sets it exactly on what is below, or leaves it in the air at the top of a drop.
func _seat() -> bool:
	var from := _capsule.feet
	if from.y > _start.y - TOLERANCE and has_footing():
		return true
	from.y = maxf(from.y, minf(_start.y, _goal.y))
	var landing := _capsule.space.cast_vertically(from, -_reach)
	var stands := false
	if landing:
		var seated := from - Vector3(0, landing.gap, 0)
		var is_gentle := landing.gap < FASTEST_ROLL_OFF * _delta + 0.002
		stands = _has_floor(seated, landing) or (is_gentle and _capsule.is_walkable(landing.normal))
		if stands:
			from = seated
	_capsule.place(from)
	return stands or _capsule.footing == CinderCapsule.Footing.GROUND

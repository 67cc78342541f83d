class_name CinderSenses
extends RefCounted
## Finds the wall or the ledge that a character is at.

## The upward part of a wall's normal, at most: about 20 degrees.
const MOST_WALL_TILT := 0.35
const OVER_LEDGE := 0.02

## The wall that it touches in the air, or null. Its normal is level.
var wall: CinderContact
## The wall that it touched last.
var last_wall: CinderContact
## For how many more ticks it may push off that one.
var wall_ticks_left := 0

## The face under a ledge that it can get onto, or null. Its normal is level.
var ledge: CinderContact
## How far the ledge is above its feet.
var ledge_height := 0.0
## The way onto the ledge is this far up, then the gap and across, and then the drop down.
var lift := 0.0
var gap := 0.0
var across := 0.0
var drop := 0.0

var _motor: CinderMotor
var _capsule: CinderCapsule


func _init(motor: CinderMotor) -> void:
	_motor = motor
	_capsule = motor.capsule


func look_for_wall(coyote_ticks: int) -> void:
	wall = null if _motor.is_grounded else _find_wall()
	wall_ticks_left = maxi(wall_ticks_left - 1, 0)
	if wall:
		last_wall = wall
		wall_ticks_left = coyote_ticks + 1
	elif _motor.is_grounded or (last_wall and not last_wall.exists()):
		wall_ticks_left = 0


func look_for_ledge(way: Vector3, reach: float) -> void:
	ledge = null
	var radius := _capsule.space.radius
	for beyond: float in [0.04, 0.12, 0.24, 0.36]:
		var over := _capsule.feet + way * (radius + beyond) + Vector3(0, reach + 0.001, 0)
		var top := _floor(over, maxf(reach - radius / 2.0, 0.001))
		if top and _plan_climb(top, way):
			return


func _find_wall() -> CinderContact:
	# A rail or a kerb touches it too. A wall is there at its waist.
	var waist := _capsule.space.height / 2.0
	var length := _capsule.space.radius + CinderSpace.FORESIGHT + MOST_WALL_TILT * waist
	for contact in _capsule.space.contacts_at(_capsule.feet):
		var way := -CinderCapsule.flat(contact.normal).normalized()
		if contact.gap > 0.08 or way == Vector3.ZERO or not contact.is_scenery():
			continue
		var face := _capsule.space.ray(_capsule.feet + Vector3(0, waist, 0), way * length, true)
		if face and absf(face.normal.y) < MOST_WALL_TILT:
			face.normal = CinderCapsule.flat(face.normal).normalized()
			return face
	return null


func _plan_climb(top: CinderContact, way: Vector3) -> bool:
	var face := _face_below(top, way)
	if face == null:
		return false
	var feet := _capsule.feet
	var radius := _capsule.space.radius
	var ahead := -CinderCapsule.flat(face.normal).normalized()
	# Stairs and kerbs are for walking up.
	var before := Vector3(face.point.x, top.point.y, face.point.z) - ahead * 0.05
	if ahead.dot(way) < 0.5 or _floor(before, _motor.stride.highest_step() + 0.05):
		return false
	ledge_height = top.point.y - feet.y
	gap = maxf(0.0, (face.point - feet).dot(ahead) - radius)
	# It ends a whole radius past the edge, or on the middle of a wall that is thinner than that.
	for past: float in [radius, radius / 2.0, radius / 6.0]:
		across = radius + past
		var forward := ahead * (gap + across)
		var end := _floor(feet + forward + Vector3(0, ledge_height + 2.0 * radius, 0), 3.0 * radius)
		if end == null:
			continue
		var stands := end.point.y - feet.y + radius * (1.0 / end.normal.y - 1.0)
		lift = maxf(stands, ledge_height) + OVER_LEDGE
		drop = lift - stands
		var up := Vector3(0, lift, 0)
		if _is_clear(feet - ahead * 0.005, up) and _is_clear(feet + up, forward):
			face.normal = -ahead
			ledge = face
			return true
	return false


func _face_below(top: CinderContact, way: Vector3) -> CinderContact:
	var length := CinderCapsule.flat(top.point - _capsule.feet).length() + 0.01
	# The deeper ray is for a top that slopes up from its edge.
	for depth: float in [0.03, 0.3]:
		var from := Vector3(_capsule.feet.x, top.point.y - depth, _capsule.feet.z)
		var face := _capsule.space.ray(from, way * length, true)
		if face and not _capsule.is_walkable(face.normal) and absf(face.normal.y) < 0.9:
			return face
	return null


func _floor(from: Vector3, depth: float) -> CinderContact:
	var hit := _capsule.space.ray(from, Vector3(0, -depth, 0), true)
	return hit if hit and _capsule.is_walkable(hit.normal) else null


func _is_clear(feet: Vector3, along: Vector3) -> bool:
	var pieces := ceili(along.length() / CinderSpace.FORESIGHT)
	for piece in pieces:
		for contact in _capsule.space.contacts_at(feet + along * (piece + 1) / pieces):
			if contact.gap < -0.02 and contact.is_scenery():
				return false
	return true

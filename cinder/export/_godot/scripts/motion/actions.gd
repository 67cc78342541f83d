class_name CinderActions
extends RefCounted
## What a character is told to do in one tick: a number for each action, and the view's heading.

## The way that is ahead for the stick, in radians about +Y. At zero it is -Z.
var heading := 0.0

var _now: Dictionary[StringName, float] = {}
var _before: Dictionary[StringName, float] = {}


## Begins a tick with these values. Whatever is left out is zero.
func advance(values: Dictionary[StringName, float], view_heading: float) -> void:
	_before = _now
	_now = values
	heading = view_heading


func all() -> Dictionary[StringName, float]:
	return _now


func value(action: StringName) -> float:
	return _now.get(action, 0.0)


func is_held(action: StringName) -> bool:
	return value(action) != 0.0


func is_pressed(action: StringName) -> bool:
	return is_held(action) and _before.get(action, 0.0) == 0.0


func is_released(action: StringName) -> bool:
	return not is_held(action) and _before.get(action, 0.0) != 0.0


## How far the stick is pushed, from 0 to 1.
func tilt() -> float:
	return minf(1.0, Vector2(value(&"move_x"), value(&"move_y")).length())


## The way that the stick points in the world.
func stick_heading() -> float:
	return heading - atan2(value(&"move_x"), value(&"move_y"))


## The velocity that the stick asks for, if pushing it all the way asks for [param speed].
func stick_velocity(speed: float) -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, stick_heading()) * tilt() * speed

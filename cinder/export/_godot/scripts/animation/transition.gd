class_name CinderTransition
extends Resource
## A change from one state to another, which starts when all its conditions hold.

## The state to leave. With none, it is any but the target.
@export var source := &""
@export var target := &""
## Each of these parameters must be above x and below y.
@export var conditions: Dictionary[StringName, Vector2] = {}
@export_range(0, 1, 0.01, "or_greater", "suffix:s") var duration := 0.2
## How far through the source it can first start.
@export_range(0, 1) var exit_phase := 0.0
## How far in the target starts.
@export_range(0, 1) var start_phase := 0.0
## Cut to the target and let the old pose die away, in place of a crossfade.
@export var is_inertial := false


func holds(parameters: Dictionary[StringName, float]) -> bool:
	for parameter in conditions:
		var value: float = parameters.get(parameter, 0.0)
		if value <= conditions[parameter].x or value >= conditions[parameter].y:
			return false
	return true

class_name CinderBindings
extends Resource
## The project's input map. An axis is two actions, such as move_y_positive and move_y_negative.

## The name of each action and axis.
@export var controls: Array[StringName] = []
## The events of each action, for a project whose own input map lacks it.
@export var events: Dictionary[StringName, Array] = {}
@export var dead_zones: Dictionary[StringName, float] = {}
## The axes whose dead zone is a circle over the whole stick.
@export var radial: Array[StringName] = []
## How much a pixel of the mouse's motion, right and down, adds to each of the camera's axes.
@export var mouse: Dictionary[StringName, Vector2] = {}


## Whatever the project's settings already define is left as it is.
func add_missing_actions() -> void:
	for action in events:
		if not InputMap.has_action(action):
			InputMap.add_action(action, dead_zones.get(action, 0.0))
			for event: InputEvent in events[action]:
				InputMap.action_add_event(action, event)


## How far an action is pressed, or an axis is pushed.
func value(control: StringName) -> float:
	return _strength(control) + _strength(control + "_positive") - _strength(control + "_negative")


## Two axes as one stick.
func vector(x: StringName, y: StringName) -> Vector2:
	if x in radial and y in radial:
		var ends: Array[StringName] = [
			x + "_negative", x + "_positive", y + "_negative", y + "_positive"
		]
		for end in ends:
			# Only a real stick makes these differ. A key or a script needs no dead zone.
			if Input.get_action_raw_strength(end) != Input.get_action_strength(end):
				return Input.get_vector(ends[0], ends[1], ends[2], ends[3])
	return Vector2(value(x), value(y))


func _strength(action: StringName) -> float:
	return Input.get_action_strength(action) if InputMap.has_action(action) else 0.0

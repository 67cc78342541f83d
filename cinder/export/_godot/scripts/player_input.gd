class_name CinderPlayerInput
extends CinderBrain
## Drives a character from Godot's [Input], with the stick relative to the camera that is in use.

@export var bindings: CinderBindings


func _enter_tree() -> void:
	bindings.add_missing_actions()


func choose_actions(character: CinderCharacter) -> Dictionary[StringName, float]:
	var camera := get_viewport().get_camera_3d()
	if camera is CinderCamera:
		heading = (camera as CinderCamera).heading
	elif camera:
		heading = atan2(-camera.global_basis.x.z, camera.global_basis.x.x)
	var chosen: Dictionary[StringName, float] = {}
	for control in bindings.controls:
		chosen[control] = bindings.value(control)
		# A tap that fell between two ticks still counts for one.
		var is_idle := chosen[control] == 0.0 and not character.actions.is_held(control)
		if is_idle and InputMap.has_action(control) and Input.is_action_just_pressed(control):
			chosen[control] = 1.0
	var stick := bindings.vector(&"move_x", &"move_y")
	chosen[&"move_x"] = stick.x
	chosen[&"move_y"] = stick.y
	return chosen

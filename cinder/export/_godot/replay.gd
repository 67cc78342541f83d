extends SceneTree
## Plays takes in an exported game, through Godot's Input, and writes what the player does.
##
## Its two arguments are the JSON files to read and to write. It is no part of an export.

var _player: CinderCharacter
var _started: Array[StringName] = []
var _hits: Array[StringName] = []


func _initialize() -> void:
	_play_all()


func _play_all() -> void:
	var paths := OS.get_cmdline_user_args()
	var results := []
	for take: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(paths[0])):
		results.append(await _play(take))
	var file := FileAccess.open(paths[1], FileAccess.WRITE)
	file.store_string(
		JSON.stringify({"version": Engine.get_version_info()["string"], "takes": results})
	)
	file.close()
	quit()


func _play(take: Dictionary) -> Array:
	await process_frame
	var game: Node = (load("res://cinder/main.tscn") as PackedScene).instantiate()
	_player = game.get_node("Player")
	root.add_child(game)
	_player.teleport(_vector(take["position"]), take["heading"])
	_player.move_started.connect(_started.append)
	_player.hit_landed.connect(func(id: StringName, _target: Node) -> void: _hits.append(id))
	var camera: CinderCamera = _player.get_node("Camera")
	camera.make_current()
	var rows := []
	for tick: Dictionary in take["ticks"]:
		var actions: Dictionary = tick["actions"]
		for command: Dictionary in tick["commands"]:
			_obey(command)
		_press(actions)
		camera.heading = actions.get("heading", 0.0)
		await _player.ticked
		rows.append(_note())
		await process_frame
	_press({})
	game.free()
	return rows


func _obey(command: Dictionary) -> void:
	match command["type"]:
		"teleport":
			var heading: float = NAN if command["heading"] == null else command["heading"]
			_player.teleport(_vector(command["position"]), heading)
		"launch":
			_player.launch(_vector(command["velocity"]), command["add"])
		"start_move":
			_player.start_move(command["move"])


func _press(actions: Dictionary) -> void:
	for control in (_player.brain as CinderPlayerInput).bindings.controls:
		var value: float = actions.get(control, 0.0)
		if InputMap.has_action(control):
			_set_action(control, absf(value))
		else:
			_set_action(control + "_positive", value)
			_set_action(control + "_negative", -value)


func _set_action(action: StringName, strength: float) -> void:
	if strength > 0.0:
		Input.action_press(action, strength)
	elif Input.is_action_pressed(action):
		Input.action_release(action)


func _note() -> Dictionary:
	var motor := _player.motor
	var moves := []
	for overlay: bool in [false, true]:
		var state := _player.moves.running(overlay)
		if state:
			var phase: String = CinderMoveState.Phase.find_key(state.phase)
			moves.append(
				{"id": state.move.id, "phase": phase.to_lower(), "time": state.ticks / 60.0}
			)
	var row := {
		"position": _numbers(_player.global_position),
		"velocity": _numbers(_player.velocity),
		"ground_velocity": _numbers(motor.ground_velocity),
		"heading": _player.global_rotation.y,
		"grounded": _player.is_on_floor(),
		"jumped": motor.has_jumped,
		"states": range(_player.animator.layers.size()).map(_player.animator.state_of),
		"moves": moves,
		"started": _started.duplicate(),
		"hits": _hits.duplicate(),
	}
	_started.clear()
	_hits.clear()
	return row


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func _numbers(vector: Vector3) -> Array[float]:
	return [vector.x, vector.y, vector.z]

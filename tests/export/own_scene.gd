extends SceneTree
## Uses the exported player as a game of someone else's would, and prints what it measures.

var _player: CharacterBody3D
var _found := {}


func _initialize() -> void:
	_run()


func _run() -> void:
	await process_frame
	var floor_body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(400, 1, 400)
	floor_body.add_child(collider)
	floor_body.position.y = 1.5
	root.add_child(floor_body)
	_player = load("res://cinder/player.tscn").instantiate()
	_player.position = Vector3(3, 2, 5)
	root.add_child(_player)
	await _wait(0.2)
	_found["rest"] = [_player.position.x, _player.position.y, _player.position.z]
	_found["on_floor"] = _player.is_on_floor()
	_found["jump"] = await _jump()
	await _measure_motion()
	await _measure_devices()
	await _measure_camera()
	_found["buses"] = range(AudioServer.bus_count).map(AudioServer.get_bus_name)
	_found["music_db"] = AudioServer.get_bus_volume_db(AudioServer.get_bus_index("music"))
	print("found ", JSON.stringify(_found))

	var moves_before: Array = _player.values.moves
	OS.read_string_from_stdin()  # The test has sent other values.
	while is_same(_player.values.moves, moves_before):
		await process_frame
	_found = {"jump": await _jump(), "dash": await _travel("dash", 0.1, 0.6)}
	_found["music_db"] = AudioServer.get_bus_volume_db(AudioServer.get_bus_index("music"))
	_found["fade"] = _player.animator.layers[0].layer.transitions[0].duration
	print("found ", JSON.stringify(_found))
	quit()


func _measure_motion() -> void:
	var voices: Array[String] = []
	_player.child_entered_tree.connect(func(voice: Node) -> void: voices.append(voice.bus))
	Input.action_press("move_y_positive")
	await _wait(1.0)
	_found["run"] = [_player.velocity.x, _player.velocity.y, _player.velocity.z]
	_found["voices"] = voices.duplicate()
	Input.action_release("move_y_positive")
	_found["stop"] = await _travel("", 0.0, 0.6)
	_found["dash"] = await _travel("dash", 0.1, 0.6)
	_player.position = Vector3(0, 2, 0)
	_player.velocity = Vector3(0, 6, 0)
	_found["launch"] = await _rise()


func _measure_devices() -> void:
	var key := InputEventKey.new()
	key.physical_keycode = KEY_A
	key.pressed = true
	_found["key"] = await _speed_with([key])
	key = key.duplicate()
	key.pressed = false
	_found["drift"] = await _speed_with([key, _axis(0, 0.1), _axis(1, -0.1)])
	_found["stick"] = await _speed_with([_axis(0, 0.36), _axis(1, -0.48)])
	await _speed_with([_axis(0, 0.0), _axis(1, 0.0)])


# How high it is over the player's feet, with a wall at their back.
func _measure_camera() -> void:
	var wall := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(20, 20, 1)
	wall.add_child(collider)
	wall.position = _player.position + Vector3(0, 0, 0.85)
	root.add_child(wall)
	await _wait(1.0)
	_found["camera"] = root.get_camera_3d().global_position.y - _player.position.y
	wall.free()


func _axis(axis: int, value: float) -> InputEvent:
	var event := InputEventJoypadMotion.new()
	event.axis = axis as JoyAxis
	event.axis_value = value
	return event


func _speed_with(events: Array[InputEvent]) -> Array[float]:
	for event in events:
		Input.parse_input_event(event)
	await _wait(0.6)
	return [_player.velocity.x, _player.velocity.z]


func _jump() -> float:
	Input.action_press("jump")
	var height := await _rise()
	Input.action_release("jump")
	return height


func _rise() -> float:
	var highest := 0.0
	await _wait(0.05)
	while not _player.is_on_floor():
		highest = maxf(highest, _player.position.y - 2.0)
		await physics_frame
	return highest


func _travel(action: String, held: float, after: float) -> float:
	var start := _player.position
	if action:
		Input.action_press(action)
		await _wait(held)
		Input.action_release(action)
	await _wait(after)
	return _player.position.distance_to(start)


func _wait(seconds: float) -> void:
	for _tick in roundi(seconds * Engine.physics_ticks_per_second):
		await physics_frame

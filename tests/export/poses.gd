extends "res://replay.gd"
## Plays takes as the check does, and also notes where the bones and the level's bodies are.

var _buses: Array[String] = []


func _initialize() -> void:
	node_added.connect(_on_node_added)
	super()


func _on_node_added(node: Node) -> void:
	if node is AudioStreamPlayer3D:
		_buses.append(node.bus)


func _note() -> Dictionary:
	var places := {}
	for bone in _player.animator.joints:
		places[bone] = _numbers(_player.bone_position(bone))
	var bodies := {}
	for node in _player.get_parent().get_node("Level").get_children():
		if node is PhysicsBody3D:
			bodies[node.name] = _numbers(node.global_position)
	return super().merged({"bones": places, "bodies": bodies, "buses": _buses})

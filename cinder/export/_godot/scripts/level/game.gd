class_name CinderGame
extends Node3D
## The exported game: it starts again at the action reset, and brings back whoever falls off.

const LONGEST_FALL := 100.0

## Where each character goes back to.
var homes: Dictionary[CinderCharacter, Transform3D] = {}


func _ready() -> void:
	for node in find_children("*", "CharacterBody3D"):
		if node is CinderCharacter:
			homes[node as CinderCharacter] = (node as CinderCharacter).global_transform


func _physics_process(_delta: float) -> void:
	for character in homes:
		var home := homes[character]
		if (
			is_instance_valid(character)
			and character.global_position.y < home.origin.y - LONGEST_FALL
		):
			character.teleport(home.origin, home.basis.get_euler().y)


func _unhandled_input(event: InputEvent) -> void:
	if InputMap.has_action(&"reset") and event.is_action_pressed(&"reset"):
		get_tree().reload_current_scene()

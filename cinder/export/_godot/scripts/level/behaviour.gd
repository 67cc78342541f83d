class_name CinderBehaviour
extends CinderBrain
## Drives a character that was placed in the level.

const ARRIVED := 0.3
const FOLLOWS_WITHIN := 1.8
const RUNS_BEYOND := 4.0

## Stand still, walk to and fro, follow the player, or do as the player does.
@export_enum("stand", "patrol", "follow", "mirror") var behaviour := "stand"
## Where a patrol turns back, measured from where it starts.
@export var patrol := Vector3(0, 0, -4)

var _home := Vector3.INF
var _is_returning := false


func choose_actions(character: CinderCharacter) -> Dictionary[StringName, float]:
	if not _home.is_finite():
		_home = character.global_position
	var player := get_tree().get_first_node_in_group(&"player") as CinderCharacter
	if behaviour == "patrol":
		return _head_for(_home if _is_returning else _home + patrol, character)
	if behaviour == "follow" and player:
		return _head_for(player.global_position, character)
	if behaviour == "mirror" and player:
		heading = player.actions.heading
		return player.actions.all()
	return {}


func _head_for(goal: Vector3, character: CinderCharacter) -> Dictionary[StringName, float]:
	var patrols := behaviour == "patrol"
	var way := CinderCapsule.flat(goal - character.global_position)
	if way.length() < (ARRIVED if patrols else FOLLOWS_WITHIN):
		_is_returning = patrols and not _is_returning
		return {}
	heading = atan2(-way.x, -way.z)
	return {&"move_y": 1.0, &"walk": float(patrols or way.length() < RUNS_BEYOND)}

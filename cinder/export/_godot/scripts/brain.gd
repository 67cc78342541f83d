class_name CinderBrain
extends Node
## Tells a [CinderCharacter] what to do. Extend it to drive one from your own code or a network.

## The way that is ahead for the stick, in radians about +Y. At zero it is -Z.
var heading := 0.0


## Returns this tick's actions, such as [code]{&"move_y": 1.0, &"jump": 1.0}[/code].
func choose_actions(_character: CinderCharacter) -> Dictionary[StringName, float]:
	return {}

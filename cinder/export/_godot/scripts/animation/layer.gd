class_name CinderLayer
extends Resource
## One state machine of the [AnimationTree]. It starts in its first state.

## The name of its state machine in the tree.
@export var node := &""
@export_range(0, 1) var weight := 1.0
## A parameter that multiplies its weight.
@export var weight_parameter := &""
## The bones that it moves. The base layer moves all.
@export var bones: Array[StringName] = []
## The meshes whose blend shapes it moves.
@export var meshes: Array[StringName] = []
@export var states: Array[CinderState] = []
## The first of these that can start does.
@export var transitions: Array[CinderTransition] = []


func find(id: StringName) -> CinderState:
	for state in states:
		if state.id == id:
			return state
	return null

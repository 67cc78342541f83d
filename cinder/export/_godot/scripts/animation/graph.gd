class_name CinderGraph
extends Resource
## When each state of a character's [AnimationTree] plays, and how fast.

## Each parameter, with the value that it starts with.
@export var defaults: Dictionary[StringName, float] = {}
## The parameters that are only ever 0 or 1.
@export var flags: Array[StringName] = []
## The parameters that stay set until a transition uses them, or for this many seconds.
@export var triggers: Dictionary[StringName, float] = {}
## The base layer, and then those that play over it.
@export var layers: Array[CinderLayer] = []

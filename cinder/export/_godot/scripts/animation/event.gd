class_name CinderEvent
extends Resource
## Fires each time that its state, while it is the current one, crosses a phase.

@export var name := &""
@export_range(0, 1) var phase := 0.0
## The sound material that it plays.
@export var sound := &""
## The bone that the sound comes from. With none, it is the feet.
@export var bone := &""

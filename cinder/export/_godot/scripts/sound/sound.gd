class_name CinderSound
extends Resource
## The sounds of one material, such as footsteps on stone.

## Picks one of its variants, at a slightly different pitch each time.
@export var stream: AudioStream
@export var bus := &"Master"
## Its volume at full strength.
@export_range(-80, 24, 0.1, "suffix:dB") var volume_db := 0.0

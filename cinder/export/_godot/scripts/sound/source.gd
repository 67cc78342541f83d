class_name CinderSource
extends Node
## Loops and fades in the audio player that it is a child of.

@export var loops := true
@export_range(0, 5, 0.01, "or_greater", "suffix:s") var fade_in := 0.0


func _ready() -> void:
	var player := get_parent()
	var stream: AudioStream = player.get(&"stream")
	if loops:
		stream = stream.duplicate()
		if stream is AudioStreamWAV:
			var wave := stream as AudioStreamWAV
			wave.loop_mode = AudioStreamWAV.LOOP_FORWARD
			wave.loop_end = roundi(wave.get_length() * wave.mix_rate)
		else:
			stream.set(&"loop", true)
		player.set(&"stream", stream)
	if fade_in > 0.0:
		var volume: float = player.get(&"volume_linear")
		player.set(&"volume_linear", 0.0001)
		create_tween().tween_property(player, ^"volume_linear", volume, fade_in)
	player.call_deferred(&"play")

class_name CinderSounds
extends Resource
## Which sound one material makes when it strikes another, and the buses that play them.
##
## A body says what it is made of with the metadata [code]sound_material[/code].

const MOST_VOICES := 64

## The materials that have sounds.
@export var materials: Dictionary[StringName, CinderSound] = {}
## For each material, what it plays on striking each other one.
@export var routes: Dictionary[StringName, Dictionary] = {}
## What a body with no metadata is taken to be made of.
@export var usual_surface := &""
@export var bus_layout: AudioBusLayout

var _voices := 0


# Godot reports a sound as leaked unless the audio thread has let go of it when the game quits.
static func _let_voices_end() -> void:
	OS.delay_msec(150)


## The material that is heard when one of [param source] strikes a body.
func route(source: StringName, target: Object) -> StringName:
	var outputs: Dictionary = routes.get(source, {})
	return outputs.get(target.get_meta(&"sound_material", usual_surface), &"")


## Plays one of a material's sounds there, if it has any. [param strength] is from 0 to 1.
func play(material: StringName, parent: Node, at: Vector3, strength := 1.0) -> void:
	var sound: CinderSound = materials.get(material)
	if sound == null or _voices >= MOST_VOICES:
		return
	var voice := AudioStreamPlayer3D.new()
	voice.stream = sound.stream
	voice.bus = sound.bus
	voice.volume_db = sound.volume_db + linear_to_db(minf(strength, 1.0))
	voice.max_db = voice.volume_db
	voice.unit_size = 4.0
	voice.attenuation_filter_db = 0.0
	voice.top_level = true
	voice.position = at
	voice.autoplay = true
	voice.finished.connect(voice.queue_free)
	voice.tree_entered.connect(func() -> void: _voices += 1)
	voice.tree_exited.connect(func() -> void: _voices -= 1)
	voice.tree_exiting.connect(voice.stop)
	parent.add_child(voice)
	if not parent.get_tree().root.tree_exiting.is_connected(CinderSounds._let_voices_end):
		parent.get_tree().root.tree_exiting.connect(CinderSounds._let_voices_end)


## Adds each bus of the layout that the project's own layout lacks.
func add_missing_buses() -> void:
	for index in _bus_count():
		if AudioServer.get_bus_index(_setting(index, "name")) < 0:
			AudioServer.add_bus()
			AudioServer.set_bus_name(AudioServer.bus_count - 1, _setting(index, "name"))
			_copy_bus(index)


## Sets each bus of the layout as the layout has it. A project's own master bus is left alone.
func update_buses() -> void:
	add_missing_buses()
	var is_default: bool = (
		ProjectSettings.get_setting("audio/buses/default_bus_layout") == bus_layout.resource_path
	)
	for index in range(0 if is_default else 1, _bus_count()):
		_copy_bus(index)


func _bus_count() -> int:
	var count := 0
	while bus_layout and _setting(count, "name") != null:
		count += 1
	return count


func _setting(index: int, key: String) -> Variant:
	return bus_layout.get("bus/%d/%s" % [index, key])


func _copy_bus(index: int) -> void:
	var bus := AudioServer.get_bus_index(_setting(index, "name"))
	AudioServer.set_bus_volume_db(bus, _setting(index, "volume_db"))
	AudioServer.set_bus_mute(bus, _setting(index, "mute"))
	AudioServer.set_bus_send(bus, _setting(index, "send"))
	while AudioServer.get_bus_effect_count(bus) > 0:
		AudioServer.remove_bus_effect(bus, 0)
	var slot := 0
	while _setting(index, "effect/%d/effect" % slot) != null:
		AudioServer.add_bus_effect(bus, _setting(index, "effect/%d/effect" % slot))
		slot += 1

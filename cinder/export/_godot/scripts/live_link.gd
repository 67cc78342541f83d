class_name CinderLiveLink
extends Node
## Takes up values while the game runs, as Cinder's sandbox or Godot's inspector writes their files.
##
## It does nothing in a game that has been exported from Godot.

## A file has changed, and its resource now has the new values.
signal reloaded(resource: Resource)

const POLL_MILLISECONDS := 100

# A hash of each file as it was last seen. All links share it, so that a file is loaded once.
static var _seen: Dictionary[String, String] = {}

@export var character: CinderCharacter

var _next_poll := 0


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	set_process(OS.has_feature("editor"))
	if is_processing():
		_poll()


func _process(_delta: float) -> void:
	if Time.get_ticks_msec() >= _next_poll:
		_next_poll = Time.get_ticks_msec() + POLL_MILLISECONDS
		_poll()


func _poll() -> void:
	_refresh(character.values)
	_refresh(character.values.graph)
	if character.sounds:
		_refresh(character.sounds)
		if _refresh(character.sounds.bus_layout):
			character.sounds.update_buses()


# A file's time is only known to the second, so it goes by the content.
func _refresh(resource: Resource) -> bool:
	if resource == null or not FileAccess.file_exists(resource.resource_path):
		return false
	var path := resource.resource_path
	var digest := FileAccess.get_md5(path)
	var has_changed: bool = _seen.get(path, digest) != digest
	_seen[path] = digest
	var fresh := (
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) if has_changed else null
	)
	if fresh == null:
		return false
	for property in fresh.get_property_list():
		var key: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_STORAGE and key != "script":
			resource.set(key, fresh.get(key))
	resource.emit_changed()
	reloaded.emit(resource)
	return true

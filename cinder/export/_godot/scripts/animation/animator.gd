class_name CinderAnimator
extends AnimationTree
## Plays a character's graph on this tree: a state machine for each layer, with its blend spaces.
##
## The tree makes the pose. The [CinderGraph] in the character's values says when each transition
## starts and where each clip is in its cycle, so tune those there.

signal event_fired(event: CinderEvent)

@export var character: CinderCharacter
## The model that it poses.
@export var model: Node3D

var graph: CinderGraph
## The value of each of the graph's parameters. Change one with [method set_value].
var parameter_values: Dictionary[StringName, float] = {}
## The base layer, and then those above it.
var layers: Array[CinderLayerPlayer] = []
## The model's bones by name.
var joints: Dictionary[StringName, CinderJoint] = {}

var _trigger_ages: Dictionary[StringName, float] = {}
# What each layer's state machine was last sent to.
var _shown: Dictionary[CinderLayerPlayer, CinderLayerPlayer.Playing] = {}
var _softening: Array[CinderJoint] = []
# What the moves have asked for. It waits for this tick's parameters.
var _holds: Array[Callable] = []
var _releases: Array[Callable] = []


func _ready() -> void:
	tree_root = tree_root.duplicate(true)  # Characters may share the file, and it is changed here.
	for node: Node3D in model.find_children("*", "Node3D", true, false):
		if not node is BoneAttachment3D:
			joints[node.name] = CinderJoint.new(node)
	for skeleton: Skeleton3D in model.find_children("*", "Skeleton3D", true, false):
		for bone in skeleton.get_bone_count():
			joints[skeleton.get_bone_name(bone)] = CinderJoint.new(skeleton, bone)
	graph = character.values.graph
	graph.changed.connect(_use_graph)
	_use_graph()
	_pose(0.0)


## Sets a parameter. A trigger then stays set until a transition uses it.
func set_value(parameter: StringName, value: float) -> void:
	var is_number := not (parameter in graph.flags or parameter in graph.triggers)
	parameter_values[parameter] = (
		CinderLayerPlayer.single(value) if is_number else float(value != 0.0)
	)
	_trigger_ages[parameter] = 0.0


## The ID of the state that a layer's state machine is in.
func state_of(layer := 0) -> StringName:
	var node := _playback(layers[layer]).get_current_node()
	for state in layers[layer].layer.states:
		if state.node == node:
			return state.id
	return &""


## Fades to a state, whatever the transitions say.
func play_state(id: StringName, fade := 0.1) -> void:
	var player := _player_of(id)
	if player:
		player.play(player.layer.find(id), fade)


## Keeps a state playing for this tick. One that does not loop goes from phase x to phase y, unless
## those are negative. A state that the graph lacks is passed over.
func hold(id: StringName, fade: float, phases: Vector2, restarts: bool) -> void:
	var player := _player_of(id)
	if player:
		_holds.append(player.hold.bind(player.layer.find(id), fade, phases, restarts))


## Hands a state that was held back to the graph.
func let_go(id: StringName, fade: float) -> void:
	var player := _player_of(id)
	if player:
		_releases.append(player.let_go.bind(player.layer.find(id), fade))


## Advances the graph by one tick, and poses the model.
func step(delta: float) -> void:
	# Those that let go come last, so that one move fades straight into the next.
	for request: Callable in _holds + _releases:
		request.call()
	_holds.clear()
	_releases.clear()
	for player in layers:
		player.advance(delta)
	_age_triggers(delta)
	_pose(delta)
	for player in layers:
		for event in player.fired:
			event_fired.emit(event)
		player.fired.clear()


func _use_graph() -> void:
	for parameter in graph.defaults:
		parameter_values.get_or_add(parameter, graph.defaults[parameter])
	for index in graph.layers.size():
		var layer := graph.layers[index]
		if index == layers.size():
			layers.append(CinderLayerPlayer.new(parameter_values))
		layers[index].use(layer)
		if index > 0:
			_set_mask(layer)
		for state in layer.states:
			if state.blend:
				_place_points(state.blend, _machine(layer).get_node(state.node))


func _player_of(id: StringName) -> CinderLayerPlayer:
	for player in layers:
		if player.layer.find(id):
			return player
	return null


func _machine(layer: CinderLayer) -> AnimationNodeStateMachine:
	return (tree_root as AnimationNodeBlendTree).get_node(layer.node)


func _playback(player: CinderLayerPlayer) -> AnimationNodeStateMachinePlayback:
	return get("parameters/%s/playback" % player.layer.node)


func _set_mask(layer: CinderLayer) -> void:
	var mix := (tree_root as AnimationNodeBlendTree).get_node(layer.node + " mix")
	var rest := get_animation(&"RESET")
	for track in rest.get_track_count():
		var path := rest.track_get_path(track)
		var node := path.get_name(path.get_name_count() - 1)
		if rest.track_get_type(track) == Animation.TYPE_BLEND_SHAPE:
			mix.set_filter_path(path, node in layer.meshes)
		else:
			mix.set_filter_path(
				path, (path.get_subname(0) if path.get_subname_count() else node) in layer.bones
			)


func _place_points(blend: CinderBlend, node: AnimationNode) -> void:
	for index in blend.children.size():
		var child: CinderBlend = blend.children[index]
		node.call(&"set_blend_point_position", index, _in_space(child.point, blend, node))
		_place_points(child, node.call(&"get_blend_point_node", index))


func _in_space(point: Vector2, blend: CinderBlend, node: AnimationNode) -> Variant:
	if node is AnimationNodeBlendSpace2D:
		return point
	return point.dot(blend.line)


# A trigger is cleared only after all the layers, so that each of them can answer it.
func _age_triggers(delta: float) -> void:
	for trigger in graph.triggers:
		var age := CinderLayerPlayer.single(
			_trigger_ages.get(trigger, 0.0) + CinderLayerPlayer.single(delta)
		)
		_trigger_ages[trigger] = age
		var is_over := age >= CinderLayerPlayer.single(graph.triggers[trigger])
		for player in layers:
			for transition in player.taken:
				is_over = is_over or trigger in transition.conditions
		if is_over:
			set_value(trigger, 0.0)
	for player in layers:
		player.taken.clear()


func _pose(delta: float) -> void:
	for player in layers:
		var layer := player.layer
		if _shown.get(player) != player.current():
			_change_state(player)
		for playing in player.stack:
			var state := playing.state
			if state.blend:
				var path := "parameters/%s/%s" % [layer.node, state.node]
				_seek(
					state.blend,
					_machine(layer).get_node(state.node),
					path,
					playing.lap + playing.phase
				)
		if player != layers[0]:
			var mix := (tree_root as AnimationNodeBlendTree).get_node(layer.node + " mix")
			var amount := "add_amount" if mix is AnimationNodeAdd2 else "blend_amount"
			var weight := player.weight() if player.current().state.blend else 0.0
			set("parameters/%s mix/%s" % [layer.node, amount], weight)
	advance(delta)
	_softening = _softening.filter(func(joint: CinderJoint) -> bool: return joint.soften(delta))


# The state machine crossfades where it can. Otherwise it cuts, and the joints hide that.
func _change_state(player: CinderLayerPlayer) -> void:
	var playback := _playback(player)
	var next := player.current()
	var last: CinderLayerPlayer.Playing = _shown.get(player)
	_shown[player] = next
	var machine := _machine(player.layer)
	if (
		last
		and last.state.blend
		and next.state.blend
		and not next.is_inertial
		and not playback.get_fading_from_node()
	):
		for index in machine.get_transition_count():
			var is_from_here := machine.get_transition_from(index) == last.state.node
			if is_from_here and machine.get_transition_to(index) == next.state.node:
				machine.get_transition(index).xfade_time = next.duration
				playback.travel(next.state.node)
				return
	playback.start(next.state.node)
	if next.duration <= 0.0:
		return
	for bone in joints:
		if player == layers[0] or bone in player.layer.bones:
			joints[bone].begin_cut(next.duration)
			if not joints[bone] in _softening:
				_softening.append(joints[bone])


func _seek(blend: CinderBlend, node: AnimationNode, path: String, cycles: float) -> void:
	if blend.children.is_empty():
		set(path + "/Seek/seek_request", blend.time_at(cycles))
		return
	set(path + "/blend_position", _in_space(blend.position_for(parameter_values), blend, node))
	for index in blend.children.size():
		var child: AnimationNode = node.call(&"get_blend_point_node", index)
		_seek(blend.children[index], child, "%s/%d" % [path, index], cycles)

class_name CinderLayerPlayer
extends RefCounted
## Runs one layer: chooses its state, keeps the phases, and finds its events and root motion.
##
## Godot's state machine starts no transition during a fade, which would make a jump wait. So this
## decides, and the state machine is told where to go.


## A state that is playing.
class Playing:
	var state: CinderState
	var phase := 0.0
	var lap := 0
	## How far it has faded in over those before it.
	var fade := 1.0
	## The length of that fade, in seconds.
	var duration := 0.0
	var is_inertial := false
	var is_new := true


var layer: CinderLayer
## The states that are fading out, oldest first, and then the current one.
var stack: Array[Playing] = []
## The root's motion in the last tick: along the model's x and z, and about Y.
var travel := Vector3.ZERO
## The events of the last tick.
var fired: Array[CinderEvent] = []
## The transitions that were taken in the last tick.
var taken: Array[CinderTransition] = []

var _parameters: Dictionary[StringName, float]
# A move holds the current state for this tick, and may set the phase that it is to reach.
var _is_held := false
var _held_phase := -1.0


## Cinder keeps these numbers in single precision, and a tie must fall the same way here.
static func single(value: float) -> float:
	return Vector2(value, 0).x


func _init(parameters: Dictionary[StringName, float]) -> void:
	_parameters = parameters


## Takes up a layer, or a new version of the same one.
func use(new_layer: CinderLayer) -> void:
	layer = new_layer
	for playing in stack:
		playing.state = layer.find(playing.state.id)
	if stack.is_empty() or stack.any(func(each: Playing) -> bool: return each.state == null):
		play(layer.states[0], 0.0)


func current() -> Playing:
	return stack[-1]


func weight() -> float:
	return layer.weight * clampf(_parameters.get(layer.weight_parameter, 1.0), 0.0, 1.0)


## The share of the pose that comes from states with root motion.
func root_motion_share() -> float:
	var share := 0.0
	for playing in stack:
		share = lerpf(
			share,
			float(playing.state.has_root_motion),
			1.0 if playing == stack[0] else playing.fade
		)
	return share


func play(state: CinderState, duration: float, phase := 0.0, is_inertial := false) -> void:
	var playing := Playing.new()
	playing.state = state
	playing.phase = phase
	playing.duration = duration
	playing.is_inertial = is_inertial
	if duration > 1e-6 and not is_inertial:
		playing.fade = 0.0
	else:
		stack.clear()
	stack.append(playing)


## See [method CinderAnimator.hold].
func hold(state: CinderState, fade: float, phases: Vector2, restarts: bool) -> void:
	if _is_held:  # Of two moves that play on one layer, the first to ask has it.
		return
	var is_stretched := not state.loops and phases.y >= 0.0
	if current().state != state or (restarts and not state.loops):
		play(state, fade, phases.x if is_stretched else 0.0)
	_is_held = true
	_held_phase = phases.y if is_stretched else -1.0


## A state with transitions of its own is left to them. Any other gives way to the first state, or
## to where that would go at once, so that a dash that ends in the air shows no running.
func let_go(state: CinderState, fade: float) -> void:
	if _is_held or current().state != state or state == layer.states[0]:
		return
	for transition in layer.transitions:
		if transition.source == state.id:
			return
	if not _try_transitions(layer.states[0], -1.0, 0.0):
		play(layer.states[0], fade)


func advance(delta: float) -> void:
	travel = Vector3.ZERO
	var has_changed := _try_transitions(current().state, -1.0, current().phase)
	var newest := current()
	var began_at := newest.phase
	var lap := newest.lap
	var rates := _rates(delta)
	var left := 1.0
	for index in range(stack.size() - 1, -1, -1):
		var playing := stack[index]
		var mean_fade := _fade_in(playing, delta)
		var share := left if index == 0 else left * mean_fade
		_move_on(playing, single(delta) * rates[index], share)
		left -= share
	for index in range(stack.size() - 1, 0, -1):
		if stack[index].fade >= 1.0:
			stack = stack.slice(index)
			break
	# A loop would wrap past a late exit phase unseen. It leaves now, before its next lap speaks.
	var laps := newest.lap - lap
	var was_new := newest.is_new
	newest.is_new = false
	if laps > 0 and not has_changed and _try_transitions(newest.state, began_at, 1.0):
		_fire(newest.state, began_at, 1.0, was_new)
	else:
		_fire(newest.state, began_at, laps + newest.phase, was_new)
	_is_held = false


# Takes the first transition that holds, and whose exit phase is after one phase and up to another.
func _try_transitions(from: CinderState, after: float, up_to: float) -> bool:
	if _is_held:
		return false
	for each in layer.transitions:
		var applies := each.source == from.id if each.source else each.target != from.id
		var exit := single(each.exit_phase)
		if applies and after < exit and exit <= up_to and each.holds(_parameters):
			var source := current()
			play(layer.find(each.target), each.duration, single(each.start_phase), each.is_inertial)
			if source.state.is_synced and current().state.is_synced and each.start_phase == 0.0:
				current().phase = source.phase
				current().is_new = source.is_new
			taken.append(each)
			return true
	return false


# Each playing state's cycles a second. Those that are synced share the mean of theirs.
func _rates(delta: float) -> Array[float]:
	var rates: Array[float] = []
	var sum := 0.0
	var total := 0.0
	for playing in stack:
		var rate := playing.state.rate(_parameters)
		if _is_held and _held_phase >= 0.0 and playing.state == current().state:
			rate = maxf(0.0, _held_phase - current().phase) / delta
		rates.append(single(rate))
		var fade := 1.0 if playing == stack[0] else playing.fade
		sum = lerpf(sum, rate if playing.state.is_synced else 0.0, fade)
		total = lerpf(total, float(playing.state.is_synced), fade)
	for index in stack.size():
		if total > 0.0 and stack[index].state.is_synced:
			rates[index] = single(sum / total)
	return rates


# Advances a fade, and returns its mean over the tick.
func _fade_in(playing: Playing, delta: float) -> float:
	if playing.fade >= 1.0:
		return 1.0
	var step := single(single(1.0 / single(playing.duration)) * single(delta))
	var gain := minf(1.0 - playing.fade, step)
	playing.fade = minf(single(playing.fade + step), 1.0)
	return playing.fade - gain * gain / step / 2.0


func _move_on(playing: Playing, cycles: float, share: float) -> void:
	var from := playing.lap + playing.phase
	var to := single(playing.phase + single(cycles))
	playing.lap += floori(to) if playing.state.loops else 0
	playing.phase = to - floorf(to) if playing.state.loops else minf(to, 1.0)
	if playing.state.has_root_motion:
		var weights := playing.state.clip_weights(_parameters)
		for clip in weights:
			travel += clip.travel_between(from, playing.lap + playing.phase) * weights[clip] * share


func _fire(state: CinderState, from: float, to: float, includes_start: bool) -> void:
	if weight() <= 0.0:
		return
	for lap in floori(to) + 1 if state.loops else 1:
		for event in state.events:
			var at := lap + single(event.phase)
			if (at > from or (includes_start and at == from)) and at <= to:
				fired.append(event)

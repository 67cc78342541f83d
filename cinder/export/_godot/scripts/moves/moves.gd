class_name CinderMoves
extends RefCounted
## Starts, advances and ends a character's moves. It does one at a time, and one overlay over that.

## Whether a move may start: now, not at all, once another is over, or lined up behind that one.
enum Verdict { YES, NO, BUSY, QUEUED }

## What a window calls the character's own jump.
const JUMP := &"jump"

## One for each move, in the order in which they are tried.
var states: Array[CinderMoveState] = []
## Set this when something else has moved or launched the character. It ends all but an overlay.
var is_disturbed := false

var _character: CinderCharacter
var _senses: CinderSenses
var _motion: CinderMoveMotion
var _drive: CinderDrive
var _stagger_left := 0
var _was_struck := false
# The moves whose turn has come in this tick, having been lined up.
var _following: Array[CinderMoveState] = []
# The running move that the latest verdict of BUSY or QUEUED names.
var _obstacle: CinderMoveState


func _init(character: CinderCharacter) -> void:
	_character = character
	_senses = CinderSenses.new(character.motor)
	_motion = CinderMoveMotion.new(character, _senses)


## Takes up these moves. One that is running keeps running, if there is still one with its ID.
func use(moves: Array[CinderMove]) -> void:
	var kept: Array[CinderMoveState] = []
	for move in moves:
		if move == null:
			continue
		var state := find(move.id)
		if state == null:
			state = CinderMoveState.new()
		state.move = move
		var place := kept.size()
		while place > 0 and kept[place - 1].move.priority < move.priority:
			place -= 1
		kept.insert(place, state)
	for state in states:
		if state.is_running() and not state in kept:
			_end(state)
	states = kept


func find(id: StringName) -> CinderMoveState:
	for state in states:
		if state.move.id == id:
			return state
	return null


## The move or the overlay that is running, or null.
func running(overlay: bool) -> CinderMoveState:
	for state in states:
		if state.is_running() and state.move.overlay == overlay:
			return state
	return null


## Takes the character's control away for a time, as a blow does.
func stagger(seconds: float) -> void:
	_stagger_left = maxi(_stagger_left, CinderMoveState.to_ticks(seconds))
	_was_struck = true


## Runs one tick, and changes [param drive] as the moves would have it.
func step(drive: CinderDrive) -> void:
	_drive = drive
	_following.clear()
	_look_around()
	for state in states:
		_read_trigger(state)
	for state in states:
		if state.is_running():
			_carry_on(state)
	_start_moves()
	_let_jump()
	if _stagger_left > 0:
		drive.velocity = Vector3.ZERO
		drive.facing = NAN
		drive.is_exact = false
		_stagger_left -= 1
	for overlay: bool in [true, false]:
		var state := running(overlay)
		if state:
			state.ticks += 1
			state.ticks_in_phase += 1
			_motion.apply(state, drive)
			_show(state)
	_was_struck = false
	is_disturbed = false


func _ticks(seconds: float) -> int:
	return CinderMoveState.to_ticks(seconds)


func _look_around() -> void:
	var reach := 0.0
	var needs_wall := false
	for state in states:
		needs_wall = needs_wall or "wall" in state.move.places
		if "ledge" in state.move.places:
			reach = maxf(reach, state.move.reach)
	if needs_wall:
		_senses.look_for_wall(_ticks(_character.values.coyote_time))
	if reach > 0.0:
		var actions := _character.actions
		var heading := actions.stick_heading() if actions.tilt() > 0.0 else _character.motor.heading
		_senses.look_for_ledge(CinderMoveMotion.along(heading, 1.0), reach)


func _read_trigger(state: CinderMoveState) -> void:
	var move := state.move
	var actions := _character.actions
	state.buffer_left = maxi(state.buffer_left - 1, 0)
	state.cooldown_left = maxi(state.cooldown_left - 1, 0)
	if _character.motor.is_grounded and not state.is_running():
		state.used = 0
	var held_before := state.held_for
	state.held_for = held_before + 1 if actions.is_held(move.action) else 0
	var fires := false
	match move.trigger:
		"press":
			fires = actions.is_pressed(move.action)
		"hold":
			fires = state.held_for == _ticks(move.hold_time) + 1
		"release":
			fires = actions.is_released(move.action) and held_before >= _ticks(move.hold_time)
		"struck":
			fires = _was_struck
	if fires or state.is_requested:
		state.buffer_left = _ticks(move.buffer) + 1
		state.is_by_request = state.is_requested
		state.is_requested = false


# Takes a running move to its next phase, or ends it, if the time for that has come.
func _carry_on(state: CinderMoveState) -> void:
	var move := state.move
	var is_climbing := move.climb and state.phase != CinderMoveState.Phase.RECOVERY
	var has_lost_ledge := is_climbing and not (state.face and state.face.exists())
	var is_ousted := (is_disturbed and not move.overlay) or running(move.overlay) != state
	if _is_helpless(move) or has_lost_ledge or is_ousted:
		_end(state)
	elif state.phase == CinderMoveState.Phase.WINDUP:
		if state.ticks_in_phase >= _ticks(move.windup):
			_enter(state, CinderMoveState.Phase.ACTIVE)
	elif state.phase == CinderMoveState.Phase.RECOVERY:
		if state.ticks_in_phase >= _ticks(move.recovery):
			_finish(state)
	elif _is_spent(state):
		_motion.hand_back(state, Vector3.ZERO if move.recovery > 0.0 else _drive.velocity, _drive)
		if move.recovery > 0.0:
			_enter(state, CinderMoveState.Phase.RECOVERY)
		else:
			_finish(state)


func _is_helpless(move: CinderMove) -> bool:
	return _stagger_left > 0 and move.trigger != "struck"


# Whether its active phase is over.
func _is_spent(state: CinderMoveState) -> bool:
	var move := state.move
	if state.is_let_go() or (move.ends == "on_landing" and _character.motor.is_grounded):
		return true
	if move.ends == "on_release" and not state.judge_conditions(_character, _senses, true):
		return true
	var is_timed := move.duration > 0.0 or move.ends == "on_time"
	return is_timed and state.skipped + state.ticks_in_phase >= _ticks(move.duration)


func _enter(state: CinderMoveState, phase: CinderMoveState.Phase) -> void:
	state.phase = phase
	state.ticks_in_phase = 0
	state.struck.clear()
	if phase != CinderMoveState.Phase.WINDUP:
		var sound := (
			state.move.sound if phase == CinderMoveState.Phase.ACTIVE else state.move.recovery_sound
		)
		_character.play_sound(sound, _character.global_position)


# It has run its course, so what was lined up behind it may start.
func _finish(state: CinderMoveState) -> void:
	for next in states:
		if next.waits_for == state.move.id:
			_following.append(next)
	_end(state)


func _end(state: CinderMoveState) -> void:
	for other in states:
		if other.waits_for == state.move.id:
			other.waits_for = &""
	state.phase = CinderMoveState.Phase.IDLE
	state.cooldown_left = _ticks(state.move.cooldown)
	_show(state)
	_character.move_ended.emit(state.move.id)


func _cancel(state: CinderMoveState) -> void:
	if state.phase == CinderMoveState.Phase.ACTIVE:
		_motion.hand_back(state, _drive.velocity, _drive)
	_end(state)


func _start_moves() -> void:
	var started: Array[CinderMoveState] = []
	for state in states:
		if not _is_asked_for(state):
			continue
		var place := state.judge_conditions(_character, _senses, false)
		var verdict := _judge(state, place)
		for other in started:
			if _share_action(state, other) or other.move.overlay == state.move.overlay:
				verdict = Verdict.NO
		if verdict == Verdict.YES:
			_start(state, place)
			started.append(state)
		elif verdict == Verdict.QUEUED and state.buffer_left > 0:
			state.waits_for = _obstacle.move.id
			_use_press(state)
	for state in started:
		_use_press(state)


func _is_asked_for(state: CinderMoveState) -> bool:
	var move := state.move
	if (state.buffer_left > 0 or state in _following) and not state.is_let_go():
		return true
	var is_held := move.trigger == "hold" and state.held_for > _ticks(move.hold_time)
	return is_held or move.trigger == "automatic"


func _judge(state: CinderMoveState, place: String) -> Verdict:
	var move := state.move
	var is_in_turn := move.during.is_empty() or state in _following
	for other in states:
		is_in_turn = is_in_turn or (other.is_running() and other.move.id in move.during)
	if not place or not is_in_turn or _is_helpless(move):
		return Verdict.NO
	# A move that cuts itself short would otherwise never have to cool down.
	var must_cool := state.cooldown_left > 0 or (state.is_running() and move.cooldown > 0.0)
	if must_cool or (move.uses > 0 and state.used >= move.uses):
		return Verdict.NO
	if move.alternate_walls and place == "wall":
		if state.climbs_same_wall(_character.motor.capsule.feet, _senses.last_wall):
			return Verdict.NO
	if move.trigger == "struck":
		return Verdict.YES
	if _character.root_motion.is_committed and running(false) == null:
		return Verdict.NO
	return _judge_turn(state)


# Whether what is running lets it in.
func _judge_turn(state: CinderMoveState) -> Verdict:
	var move := state.move
	for overlay: bool in [false, true]:
		_obstacle = running(overlay)
		if _obstacle == null or (overlay and not move.overlay):
			continue
		# Two moves that are both held would take turns for ever.
		var other := _obstacle.move
		var is_rival := other.ends == "on_release" and other.overlay == move.overlay
		if (
			state.buffer_left == 0
			and (other == move or (is_rival and other.priority >= move.priority))
		):
			return Verdict.BUSY
		var verdict := _judge_windows(other, _obstacle.ticks, move)
		if verdict != Verdict.YES:
			return verdict
	return Verdict.YES


# Whether a move that has run for so many ticks lets in another, or with null the jump.
func _judge_windows(move: CinderMove, ticks: int, asking: CinderMove) -> Verdict:
	var verdict := Verdict.BUSY
	var is_named := false
	for window in move.windows:
		var covers := window.moves.is_empty() or (asking.id if asking else JUMP) in window.moves
		if not covers or (asking == null and window.kind == "follow"):
			continue
		is_named = true
		if ticks >= _ticks(window.start) and (window.end < 0.0 or ticks <= _ticks(window.end)):
			if window.kind != "follow":
				return Verdict.YES
			verdict = Verdict.QUEUED
	return Verdict.YES if not is_named and asking and move.id in asking.during else verdict


func _share_action(a: CinderMoveState, b: CinderMoveState) -> bool:
	return a.move.action != &"" and a.move.action == b.move.action


func _use_press(state: CinderMoveState) -> void:
	for other in states:
		if other == state or _share_action(state, other):
			other.buffer_left = 0
	_drive.takes_jump = _drive.takes_jump or state.move.action == JUMP


func _start(state: CinderMoveState, place: String) -> void:
	var move := state.move
	if running(move.overlay):
		_cancel(running(move.overlay))
	var overlay := running(true)
	if overlay and _judge_windows(move, 0, overlay.move) != Verdict.YES:
		_cancel(overlay)
	for other in states:
		if move.refills and other != state:
			other.used = 0
	state.used += 1
	state.ticks = 0
	state.waits_for = &""
	state.place = place
	_motion.aim(state)
	if move.direction == "away":
		_senses.wall_ticks_left = 0
	_enter(
		state, CinderMoveState.Phase.WINDUP if move.windup > 0.0 else CinderMoveState.Phase.ACTIVE
	)
	_character.move_started.emit(move.id)


func _let_jump() -> void:
	var base := running(false)
	_drive.blocks_jump = _stagger_left > 0
	# A move that has only just started has the tick to itself.
	if base and (base.ticks == 0 or _judge_windows(base.move, base.ticks, null) != Verdict.YES):
		_drive.blocks_jump = true
	if _drive.blocks_jump or _drive.takes_jump:
		return
	if _character.motor.would_jump(_drive.jump, _character.tick_length):
		if base:
			_cancel(base)
		for state in states:
			if state.move.action == JUMP:
				state.buffer_left = 0


# Has the animator play the state that goes with the move's phase, and leave the one before.
func _show(state: CinderMoveState) -> void:
	var move := state.move
	var wanted := move.state if state.is_running() else &""
	if state.phase == CinderMoveState.Phase.RECOVERY and move.recovery_state:
		wanted = move.recovery_state
	if state.shown and state.shown != wanted:
		_character.animator.let_go(state.shown, move.fade)
	if wanted:
		var phases := CinderMoveMotion.clip_phases(state)
		_character.animator.hold(wanted, move.fade, phases, state.shown != wanted)
	state.shown = wanted

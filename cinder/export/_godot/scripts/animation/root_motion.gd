class_name CinderRootMotion
extends RefCounted
## Turns the travel of the clips that are playing into the next tick's velocity.

## In m/s. A clip that was made in centimetres must not stop the game.
const FASTEST := 100.0

var is_active := false
## The current state has root motion, and not only one that is fading out.
var is_leading := false
## That state plays once, and can be neither steered nor jumped out of.
var is_committed := false

var _velocity := Vector3.ZERO
var _heading := 0.0
var _share := 0.0
var _state := &""


## Blends it into what the stick asks for.
func apply(drive: CinderDrive) -> void:
	if is_active:
		drive.velocity = _velocity + drive.velocity * (1.0 - _share)
		drive.is_exact = true
	if is_leading:
		drive.facing = _heading
	if is_committed:
		drive.jump = false


## Call it after the animator's step.
func update(
	animator: CinderAnimator, actions: CinderActions, own_heading: float, delta: float
) -> void:
	var base := animator.layers[0]
	var state := base.current().state
	_share = base.root_motion_share()
	var is_idle := not is_active and base.travel == Vector3.ZERO
	if is_idle or (not state.has_root_motion and _share == 0.0):
		is_active = false
		is_leading = false
		is_committed = false
		return
	var keeps_course := (
		is_active and (not state.has_root_motion or (_state == state.id and not state.loops))
	)
	if not keeps_course and actions.tilt() > 0.0:
		_heading = actions.stick_heading()
	elif not keeps_course and not is_leading:
		_heading = own_heading
	var travel := animator.model.basis * Vector3(base.travel.x, 0, base.travel.y)
	_velocity = (travel.rotated(Vector3.UP, _heading) / delta).limit_length(FASTEST)
	_heading += base.travel.z
	_state = state.id
	is_active = true
	is_leading = state.has_root_motion
	is_committed = is_leading and not state.loops and base.current().phase < 1.0

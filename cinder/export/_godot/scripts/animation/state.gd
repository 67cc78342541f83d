class_name CinderState
extends Resource
## A state of the [AnimationTree]. All its clips play on one phase, from 0 to 1.

@export var id := &""
## Its name in its state machine.
@export var node := &""
## Its clip or blend space. With none it shows the layers below.
@export var blend: CinderBlend
@export var loops := true
## Multiplies its rate.
@export_range(0, 3, 0.01, "or_greater") var speed := 1.0
## A parameter in m/s that sets its rate, so that the feet keep up with the ground.
@export var match_ground_speed := &""
## Match the ground as if its strides grew and shrank too. That keeps Cinder's timing.
@export var shares_with_stride := false
## Keep its phase in step with other such states, across transitions.
@export var is_synced := false
## Its clips' travel drives the character.
@export var has_root_motion := false
@export var events: Array[CinderEvent] = []


## The weight of each of its clips that has any.
func clip_weights(parameters: Dictionary[StringName, float]) -> Dictionary[CinderBlend, float]:
	var weights: Dictionary[CinderBlend, float] = {}
	if blend:
		blend.gather(parameters, 1.0, weights)
	return weights


## Its cycles a second.
func rate(parameters: Dictionary[StringName, float]) -> float:
	if blend == null:
		return speed
	var plain := 0.0
	var stride := 0.0
	var moving_rate := 0.0
	var moving_weight := 0.0
	var weights := clip_weights(parameters)
	for clip in weights:
		var seconds := (clip.length if clip.length > 0.0 else 1.0) / clip.laps()
		plain += weights[clip] / seconds
		if clip.ground_speed > 0.0:
			stride += weights[clip] * clip.ground_speed * seconds
			moving_rate += weights[clip] / seconds
			moving_weight += weights[clip]
	if not match_ground_speed or stride <= 0.0:
		return plain * speed
	# A blended cycle covers the blended stride, so this rate keeps a planted foot still.
	var needed := absf(parameters.get(match_ground_speed, 0.0)) / stride
	var cadence := moving_rate / moving_weight
	# While there is hardly any stride to match, the still clips keep their own pace.
	var share := minf(1.0, moving_weight * 20.0)
	if shares_with_stride:
		var stretch := pow(needed / cadence, 0.75 if needed < cadence else 0.5)
		needed /= lerpf(1.0, clampf(stretch, 0.45, 1.12), share)
	return lerpf(plain, clampf(needed, cadence / 4.0, cadence * 3.0), share) * speed

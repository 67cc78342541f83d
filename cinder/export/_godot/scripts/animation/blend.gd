class_name CinderBlend
extends Resource
## A clip, or a blend space over more of these. Its children are the blend space's points, in order.

## Where it plays alone in its parent. A parent with one parameter reads only x.
@export var point := Vector2.ZERO

@export_group("Blend space")
@export var x_parameter := &""
@export var y_parameter := &""
## Godot cannot blend over a plane whose points are in a row. Those are blended along this line.
@export var line := Vector2.RIGHT
## Each is a CinderBlend. Godot never frees a class that has an array of its own type.
@export var children: Array[Resource] = []

@export_group("Clip")
## The clip's length in seconds.
@export var length := 0.0
## How fast the ground passes under its feet, in m/s.
@export var ground_speed := 0.0
## Maps the state's cycles, in x, to the clip's phase, in y, so that all clips' feet land together.
@export var markers := PackedVector2Array([Vector2.ZERO, Vector2.ONE])
## Its root motion: keys of the phase, the travel along x and z, and the turn about Y.
@export var travel := PackedVector4Array()


## How many of its state's cycles the clip holds.
func laps() -> int:
	return roundi(markers[-1].x)


## The clip's phase after so many of its state's cycles, plus one for each time that it has looped.
func unwrapped_phase(cycles: float) -> float:
	var loops := maxi(ceili(cycles / laps()) - 1, 0)
	var at := cycles - loops * laps()
	var next := 1
	while next + 1 < markers.size() and markers[next].x <= at:
		next += 1
	var phase := remap(
		at, markers[next - 1].x, markers[next].x, markers[next - 1].y, markers[next].y
	)
	return phase + loops * roundf(markers[-1].y - markers[0].y)


## The time in the clip, in seconds, after so many of its state's cycles.
func time_at(cycles: float) -> float:
	var phase := unwrapped_phase(cycles)
	return (phase - maxi(ceili(phase) - 1, 0)) * length


## The root's motion between two counts of its state's cycles: along x and z, and about Y.
func travel_between(from: float, to: float) -> Vector3:
	if travel.is_empty():
		return Vector3.ZERO
	var start := unwrapped_phase(from)
	var end := unwrapped_phase(to)
	var gone := _pose_at(start - floorf(start)).affine_inverse()
	for _lap in floori(end) - floori(start):
		gone *= _pose_at(1.0)
	gone *= _pose_at(end - floorf(end))
	return Vector3(gone.origin.x, gone.origin.y, -gone.get_rotation())


func position_for(parameters: Dictionary[StringName, float]) -> Vector2:
	return Vector2(parameters.get(x_parameter, 0.0), parameters.get(y_parameter, 0.0))


## Adds the weight of each clip under it to [param weights].
func gather(parameters: Dictionary[StringName, float], weight: float, weights: Dictionary) -> void:
	if children.is_empty():
		weights[self] = weight
		return
	# Gradient bands, which on a line blend just the two neighbours.
	var at := position_for(parameters)
	var shares: Array[float] = []
	var total := 0.0
	for child: CinderBlend in children:
		var least := 1.0
		for other: CinderBlend in children:
			var span := other.point - child.point
			if span != Vector2.ZERO:
				least = minf(least, 1.0 - (at - child.point).dot(span) / span.length_squared())
		shares.append(maxf(least, 0.0))
		total += shares[-1]
	for index in children.size():
		if shares[index] > 0.0:
			(children[index] as CinderBlend).gather(
				parameters, weight * shares[index] / total, weights
			)


func _pose_at(phase: float) -> Transform2D:
	var next := mini(1, travel.size() - 1)
	while next + 1 < travel.size() and travel[next].x <= phase:
		next += 1
	var before := travel[maxi(next - 1, 0)]
	var share := clampf((phase - before.x) / maxf(travel[next].x - before.x, 1e-9), 0.0, 1.0)
	var key := before.lerp(travel[next], share)
	return Transform2D(-key.w, Vector2(key.y, key.z))

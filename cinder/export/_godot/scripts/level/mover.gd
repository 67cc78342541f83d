class_name CinderMover
extends AnimatableBody3D
## A platform that moves from where it is placed. Its travel, orbit and spin add up.

## The far end of its path, along the world's axes.
@export var travel := Vector3.ZERO
## The radius of a circle that it goes round.
@export var orbit_radius := 0.0
## The seconds that it takes to go there and back, or once round.
@export var period := 6.0
## Slow down at each end of the path.
@export var eased := true
## Degrees a second about each of the world's axes.
@export var spin_degrees := Vector3.ZERO
## Another mover, on which it rides.
@export var carrier: CinderMover

var _home := Transform3D.IDENTITY
var _time := 0.0


func _enter_tree() -> void:
	_home = global_transform


func _ready() -> void:
	# A body gets where it is sent during the physics step, so it is always sent a tick ahead.
	_time = 1.0 / Engine.physics_ticks_per_second
	sync_to_physics = false
	global_transform = pose_at(_time)
	# A body that is first placed as a static one does not sweep there from its home.
	PhysicsServer3D.body_set_mode(get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
	force_update_transform()
	PhysicsServer3D.body_set_mode(get_rid(), PhysicsServer3D.BODY_MODE_KINEMATIC)
	sync_to_physics = true


func _physics_process(delta: float) -> void:
	_time += delta
	global_transform = pose_at(_time)


func pose_at(time: float) -> Transform3D:
	var phase := fmod(time / period, 1.0)
	var along := (1.0 - cos(TAU * phase)) / 2.0 if eased else 1.0 - absf(2.0 * phase - 1.0)
	var orbit := Vector3(cos(TAU * phase), 0, -sin(TAU * phase)) * orbit_radius
	var pose := _home.translated(travel * along + orbit)
	if spin_degrees != Vector3.ZERO:
		var angle := deg_to_rad(spin_degrees.length()) * time
		pose.basis = Basis(spin_degrees.normalized(), fmod(angle, TAU)) * pose.basis
	return carrier.change_at(time) * pose if carrier else pose


## What takes a thing from its place on this mover at home to its place at that time.
func change_at(time: float) -> Transform3D:
	return pose_at(time) * _home.affine_inverse()

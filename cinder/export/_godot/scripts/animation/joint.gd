class_name CinderJoint
extends RefCounted
## A bone of a skeleton, or a node that is animated as one. It hides a cut between two poses.

var _node: Node3D
var _bone := -1
var _before := Transform3D.IDENTITY
var _shift := Vector3.ZERO
var _turn := Quaternion.IDENTITY
var _duration := 0.0
var _elapsed := 0.0


func _init(node: Node3D, bone := -1) -> void:
	_node = node
	_bone = bone


func global_position() -> Vector3:
	if _bone < 0:
		return _node.global_position
	return _node.global_transform * (_node as Skeleton3D).get_bone_global_pose(_bone).origin


## Remembers the pose that is showing, which is about to be replaced, to let it go over a time.
func begin_cut(duration: float) -> void:
	_before = Transform3D(Basis(_rotation()), _position())
	_duration = duration
	_elapsed = 0.0


## Adds what is left of the old pose to the one that the tree has just set. False once none is.
func soften(delta: float) -> bool:
	if _elapsed == 0.0:
		_shift = _before.origin - _position()
		_turn = (_before.basis.get_rotation_quaternion() * _rotation().inverse()).normalized()
	_elapsed += delta
	var left := 1.0 - smoothstep(0.0, _duration, _elapsed)
	var position := _position() + _shift * left
	var rotation := (Quaternion.IDENTITY.slerp(_turn, left) * _rotation()).normalized()
	if _bone < 0:
		_node.position = position
		_node.quaternion = rotation
	else:
		(_node as Skeleton3D).set_bone_pose_position(_bone, position)
		(_node as Skeleton3D).set_bone_pose_rotation(_bone, rotation)
	return _elapsed < _duration


func _position() -> Vector3:
	return _node.position if _bone < 0 else (_node as Skeleton3D).get_bone_pose_position(_bone)


func _rotation() -> Quaternion:
	return _node.quaternion if _bone < 0 else (_node as Skeleton3D).get_bone_pose_rotation(_bone)

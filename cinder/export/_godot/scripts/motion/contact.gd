class_name CinderContact
extends RefCounted
## A place where a character touches a body, or nearly does.

var point := Vector3.ZERO
## Points out of the body, toward the character.
var normal := Vector3.UP
## The normal of the face that it counts as being on. On an edge, that may be more level.
var surface := Vector3.UP
## The gap in metres, which is negative where they overlap.
var gap := 0.0
var collider: Object
var body := RID()
## Whether the latest sweep ran into it, or rested on it.
var is_touched := false


## Makes one from what a ray query returned.
static func from_ray(hit: Dictionary) -> CinderContact:
	var contact := CinderContact.new()
	contact.point = hit["position"]
	contact.normal = hit["normal"]
	contact.surface = contact.normal
	contact.collider = hit["collider"]
	contact.body = hit["rid"]
	return contact


func exists() -> bool:
	return is_instance_valid(collider)


## Whether the body obeys forces, as a crate does.
func is_loose() -> bool:
	return exists() and PhysicsServer3D.body_get_mode(body) >= PhysicsServer3D.BODY_MODE_RIGID


## Whether the body is a part of the level: neither loose nor a character.
func is_scenery() -> bool:
	return exists() and not is_loose() and not collider is CharacterBody3D


## The body as the physics has it now, which its node may be ahead of.
func state() -> PhysicsDirectBodyState3D:
	return PhysicsServer3D.body_get_direct_state(body)


func velocity_at(place: Vector3) -> Vector3:
	var now := state()
	return now.get_velocity_at_local_position(place - now.transform.origin)

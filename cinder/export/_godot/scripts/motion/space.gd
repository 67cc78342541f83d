class_name CinderSpace
extends RefCounted
## Asks the physics what is around a character. It moves nothing.

## Bodies are seen from this far, in metres, so no single move may be longer.
const FORESIGHT := 0.1
## Nearer than this counts as touching.
const TOUCH := 0.001
const MOST_RESULTS := 64

var height := 1.8
var radius := 0.3

var _body: CharacterBody3D
var _probe := CapsuleShape3D.new()
var _query := PhysicsShapeQueryParameters3D.new()


func _init(body: CharacterBody3D) -> void:
	_body = body
	_query.shape = _probe


func resize(new_height: float, new_radius: float) -> void:
	height = new_height
	radius = new_radius
	_probe.radius = radius + FORESIGHT
	_probe.height = height + 2.0 * FORESIGHT


## Everything within [constant FORESIGHT] of the capsule if it stood there, nearest first.
func contacts_at(feet: Vector3) -> Array[CinderContact]:
	_query.transform = Transform3D(Basis.IDENTITY, feet + Vector3(0, height / 2.0, 0))
	var colliders := overlapping(_query)
	var found: Array[CinderContact] = []
	for body in colliders:
		# This query does not say whose each point is, so it is made for one body at a time.
		var others := _ignored()
		others.append_array(colliders.keys())
		others.erase(body)
		_query.exclude = others
		var pairs := _state().collide_shape(_query, MOST_RESULTS)
		for index in range(0, pairs.size(), 2):
			var contact := _contact(feet, pairs[index], pairs[index + 1])
			contact.body = body
			contact.collider = colliders[body]
			found.append(contact)
	found.sort_custom(func(a: CinderContact, b: CinderContact) -> bool: return a.gap < b.gap)
	return _exposed(found)


## Each other body that a shape overlaps, among those that the character collides with.
func overlapping(query: PhysicsShapeQueryParameters3D) -> Dictionary[RID, Object]:
	var colliders: Dictionary[RID, Object] = {}
	var seen := _ignored()
	query.collision_mask = _body.collision_mask
	var is_full := true
	while is_full:
		query.exclude = seen
		var hits := _state().intersect_shape(query, MOST_RESULTS)
		for hit in hits:
			colliders[hit["rid"]] = hit["collider"]
			seen.append(hit["rid"])
		is_full = hits.size() == MOST_RESULTS
	return colliders


## What the capsule would meet if it rose or sank by [param distance], or null. The result's
## [member CinderContact.gap] is how far it gets. A wall that it only brushes does not count.
func cast_vertically(feet: Vector3, distance: float) -> CinderContact:
	var way := signf(distance)
	var gone := 0.0
	while gone <= absf(distance):
		var free := FORESIGHT
		for contact in contacts_at(feet + Vector3(0, way * gone, 0)):
			var facing := -contact.normal.y * way
			if facing < 0.02:
				continue
			if contact.gap < 0.0001:
				contact.gap = gone
				return contact
			free = minf(free, contact.gap / facing)
		gone += free
	return null


## The first surface along a ray, or null. From inside a body it does not find that body.
func ray(from: Vector3, along: Vector3, only_scenery := false) -> CinderContact:
	var passed := _ignored()
	var query := PhysicsRayQueryParameters3D.create(
		from, from + along, _body.collision_mask, passed
	)
	var hit := _state().intersect_ray(query)
	while not hit.is_empty():
		var contact := CinderContact.from_ray(hit)
		if contact.is_scenery() or not only_scenery:
			if contact.normal.dot(along) > 0.0:
				contact.normal = -contact.normal
			return contact
		passed.append(contact.body)
		query.exclude = passed
		hit = _state().intersect_ray(query)
	return null


func _state() -> PhysicsDirectSpaceState3D:
	return _body.get_world_3d().direct_space_state


func _ignored() -> Array[RID]:
	var bodies: Array[RID] = [_body.get_rid()]
	for other in _body.get_collision_exceptions():
		if other:
			bodies.append(other.get_rid())
	return bodies


func _contact(feet: Vector3, on_probe: Vector3, on_body: Vector3) -> CinderContact:
	var contact := CinderContact.new()
	var level := clampf(on_body.y, feet.y + radius, feet.y + height - radius)
	var to_axis := Vector3(feet.x, level, feet.z) - on_body
	var way_out := on_body - on_probe
	# The line to the axis is the exact normal, unless the axis is itself inside the body.
	var is_buried := way_out.length() > FORESIGHT + radius / 2.0
	contact.point = on_body
	contact.normal = (way_out if is_buried else to_axis).normalized()
	contact.gap = FORESIGHT - way_out.length() if is_buried else to_axis.length() - radius
	if contact.normal.y > 0.99999:
		contact.normal = Vector3.UP
	return contact


# Leaves out whatever lies in or behind a nearer surface, such as the seams of a floor.
func _exposed(nearest_first: Array[CinderContact]) -> Array[CinderContact]:
	var kept: Array[CinderContact] = []
	for contact in nearest_first:
		var is_hidden := false
		for nearer in kept:
			var is_behind := (contact.point - nearer.point).dot(nearer.normal) < TOUCH
			is_hidden = is_hidden or (is_behind and nearer.gap > -0.02 and not nearer.is_loose())
		if not is_hidden:
			contact.surface = _surface_at(contact)
			kept.append(contact)
	return kept


# The upper half of an edge counts as a part of the top that it bounds.
func _surface_at(contact: CinderContact) -> Vector3:
	if contact.normal.y < 0.3 or contact.normal == Vector3.UP:
		return contact.normal
	var inward := -CinderCapsule.flat(contact.normal).normalized()
	var top := ray(contact.point + inward * 0.005 + Vector3(0, 0.02, 0), Vector3(0, -0.04, 0))
	var is_on_top := (
		top and top.normal.y > contact.normal.y and top.normal.dot(contact.normal) > 0.707
	)
	return top.normal if is_on_top else contact.normal

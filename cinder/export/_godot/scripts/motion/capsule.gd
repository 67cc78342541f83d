class_name CinderCapsule
extends RefCounted
## Slides a character's capsule along what it meets, and knows what it stands on.
##
## It stands in for [method CharacterBody3D.move_and_slide], which climbs no steps, and which
## treats slopes and edges otherwise than the controller that the character was tuned on.

enum Footing { GROUND, STEEP, UNSUPPORTED, AIR }

const MOST_SLIDES := 8

var space: CinderSpace
var values: CinderValues
var feet := Vector3.ZERO
var contacts: Array[CinderContact] = []
var footing := Footing.AIR
## The most level surface that it touches, or null.
var ground: CinderContact

var _delta := 1.0 / 60.0
var _impulse_left := 0.0
var _planes: Array[Plane] = []
# The contact that each plane stands for.
var _owners: Array[CinderContact] = []


static func flat(vector: Vector3) -> Vector3:
	return Vector3(vector.x, 0, vector.z)


func _init(body: CharacterBody3D) -> void:
	space = CinderSpace.new(body)


## Renews the strength that it may spend on loose bodies.
func begin_tick(delta: float) -> void:
	_delta = delta
	_impulse_left = values.strength * delta


func is_walkable(normal: Vector3) -> bool:
	return normal.y >= cos(deg_to_rad(maxf(values.max_slope_degrees + 0.2, 1.0)))


func is_supported() -> bool:
	return footing == Footing.GROUND or footing == Footing.STEEP


## Changes its height, and returns whether there was room to.
func fit(crouched: bool, by_force := false) -> bool:
	var wanted := minf(values.crouch_height, values.height) if crouched else values.height
	wanted = maxf(wanted, 2.0 * values.radius + 0.01)
	var growth := wanted - space.height - 0.001
	if growth > 0.0 and not by_force and space.cast_vertically(feet, growth):
		return false
	space.resize(wanted, values.radius)
	return true


## Puts it there, and finds out what it touches.
func place(at: Vector3) -> void:
	feet = at
	contacts = space.contacts_at(feet)
	_note_resting(contacts, Vector3.ZERO)
	_find_footing()


## Moves it for one tick. If [param lands], walkable ground ends a fall and does not deflect it.
func sweep(velocity: Vector3, lands := false) -> void:
	var motion := velocity * _delta
	if footing == Footing.STEEP or footing == Footing.UNSUPPORTED:
		for contact in contacts:
			if contact.is_touched and not is_walkable(contact.surface) and not contact.is_loose():
				var away := flat(contact.normal).normalized()
				motion -= away * minf(0.0, motion.dot(away))
	var start := feet
	var first := space.contacts_at(start)
	var pieces := maxi(1, ceili(motion.length() / CinderSpace.FORESIGHT))
	for piece in pieces:
		# What was near at the start counts for the whole tick, however many pieces that takes.
		_planes.clear()
		_owners.clear()
		_add_planes(first, start - feet, _delta * (piece + 1) / pieces)
		contacts = first
		if piece > 0:
			var later := space.contacts_at(feet)
			_add_planes(later, Vector3.ZERO, _delta / pieces)
			contacts = first + later
		feet += _slide(motion / pieces, lands)
		_push_loose_bodies(velocity)
	_note_resting(first, velocity)
	_find_footing()


## The first surface straight below a point, if it is walkable.
func floor_below(from: Vector3, depth: float) -> CinderContact:
	# A ray that grazes an edge may get the side's normal, or slip between two triangles.
	for _attempt in 2:
		var hit := space.ray(from, Vector3(0, -depth, 0))
		if hit and is_walkable(hit.normal):
			return hit
		from += -hit.normal * 0.002 if hit else Vector3(0.0003, 0, 0.0001)
	return null


## Puts its weight on whatever loose body it stands on.
func press_on_ground() -> void:
	if ground and ground.is_loose():
		var state := ground.state()
		# The solver cannot hold a body still under much more than its own weight.
		var mass := minf(values.mass, 20.0 / maxf(state.inverse_mass, 1e-9))
		state.apply_force(state.total_gravity * mass, ground.point - state.transform.origin)


# Takes each contact for a plane. They were found from a place that is `offset` from its feet.
func _add_planes(found: Array[CinderContact], offset: Vector3, seconds: float) -> void:
	for contact in found:
		var gap := _room(contact, seconds)
		var level := flat(contact.normal)
		# To whatever would go up it, a slope that is too steep is an upright wall.
		if contact.normal.y > 0.001 and not is_walkable(contact.surface):
			var away := level.normalized()
			_planes.append(Plane(away, away.dot(offset) - maxf(gap, 0.0) / level.length()))
			_owners.append(contact)
		_planes.append(Plane(contact.normal, contact.normal.dot(offset) - gap))
		_owners.append(contact)


# How far it really gets among the planes.
func _slide(motion: Vector3, lands: bool) -> Vector3:
	var moved := Vector3.ZERO
	var met: Array[Vector3] = []
	for _slide_number in MOST_SLIDES:
		var first := -1
		var share := 1.0
		for index in _planes.size():
			var closing := -_planes[index].normal.dot(motion)
			var room := maxf(_planes[index].distance_to(moved), 0.0)
			if closing > 1e-7 and room < closing * share - 1e-7:
				first = index
				share = room / closing
		moved += motion * share
		if first < 0:
			break
		_owners[first].is_touched = true
		var normal := _planes[first].normal
		motion *= 1.0 - share
		if normal.y > 0.001 and not is_walkable(_owners[first].surface):
			var away := flat(normal).normalized()
			motion -= away * minf(0.0, motion.dot(away))
		elif lands and motion.y < 0.0 and is_walkable(normal):
			motion.y = 0.0
		motion = _along(motion, normal, met)
		met.append(normal)
	return _out_of_planes(moved)


# How far it may go toward a contact. A loose body may be on its way out, and never shoves it.
func _room(contact: CinderContact, seconds: float) -> float:
	if not contact.is_loose() or is_walkable(contact.surface):
		return contact.gap
	var receding := -contact.velocity_at(contact.point).dot(contact.normal)
	return maxf(contact.gap + maxf(receding, 0.0) * seconds, 0.0)


# What is left of a motion along a surface, or along its crease with one that was met before.
func _along(motion: Vector3, normal: Vector3, met: Array[Vector3]) -> Vector3:
	var slid := motion - normal * minf(0.0, motion.dot(normal))
	for other in met:
		if slid.dot(other) < -1e-7 and normal.dot(other) < 0.984:
			var crease := normal.cross(other).normalized()
			return crease * slid.dot(crease)
	return slid


func _out_of_planes(moved: Vector3) -> Vector3:
	var freed := moved
	for _round in MOST_SLIDES:
		var is_free := true
		for plane in _planes:
			var depth := -plane.distance_to(freed)
			if depth > 0.0001:
				# Straight up out of the ground, or it would creep down a slope.
				freed += (
					Vector3.UP * depth / plane.normal.y
					if is_walkable(plane.normal)
					else plane.normal * depth
				)
				is_free = false
		if is_free:
			return freed
	return moved  # It fits nowhere near, and would only be thrown to and fro.


func _push_loose_bodies(velocity: Vector3) -> void:
	for contact in contacts:
		if not (contact.is_touched and contact.is_loose()) or is_walkable(contact.surface):
			continue
		var state := contact.state()
		var way := -contact.normal
		var arm := contact.point - state.transform.origin
		var lever := (arm - state.center_of_mass).cross(way)
		var give := state.inverse_mass + lever.dot(state.inverse_inertia_tensor * lever)
		var closing := (velocity - contact.velocity_at(contact.point)).dot(way)
		var impulse := clampf(0.9 * closing / maxf(give, 1e-9), 0.0, _impulse_left)
		_impulse_left -= impulse
		state.apply_impulse(Vector3(way.x, maxf(way.y, 0.0), way.z) * impulse, arm)


func _note_resting(found: Array[CinderContact], velocity: Vector3) -> void:
	for contact in found:
		if contact.gap < CinderSpace.TOUCH and contact.surface.dot(velocity) <= 0.01:
			contact.is_touched = true


func _find_footing() -> void:
	ground = null
	var touched: Array[Vector3] = []
	var sinking := Vector3.DOWN
	for contact in contacts:
		if contact.is_touched:
			if ground == null or contact.surface.y > ground.surface.y:
				ground = contact
			sinking = _along(sinking, contact.normal, touched)
			touched.append(contact.normal)
	if ground == null:
		footing = Footing.AIR
	elif ground.normal.y <= 0.001:
		footing = Footing.UNSUPPORTED
	elif is_walkable(ground.surface) or (touched.size() > 1 and sinking.length() < 0.6):
		footing = Footing.GROUND  # Two steep faces may hold it up between them.
	else:
		footing = Footing.STEEP

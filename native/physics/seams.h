// Where two static boxes lie flush, each still has an edge, and whatever rolls or slides across would hit it.
// These say whether a contact with a part of `scenery` is against such a buried edge, and can be dropped.
// They read only static bodies, so Jolt's workers may call them during a step.
#pragma once

#include "physics/jolt.h"

namespace cinder::physics {

// `normal` points at the mover.
bool is_buried_edge(const World&, const JPH::Body& mover, const JPH::Body& scenery, JPH::SubShapeID part,
                    Vec3 point, Vec3 normal);
// For an upright capsule, whose axis runs from `bottom` up by `length`.
bool is_buried_edge(const World&, uint32_t mask, Vec3 bottom, float length, const JPH::Body& scenery,
                    JPH::SubShapeID part);

} // namespace cinder::physics

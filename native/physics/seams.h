#pragma once

#include "physics/jolt.h"

namespace cinder::physics {

// Where two static boxes lie flush, each still has an edge, and whatever rolls or slides across would hit it.
// True if a contact at `point` on `scenery`, with `normal` pointing at `mover`, is against such an edge.
// It only reads static bodies, so Jolt's workers may call it during a step.
bool is_buried_edge(const World&, const JPH::Body& mover, const JPH::Body& scenery, JPH::SubShapeID part,
                    Vec3 point, Vec3 normal);

} // namespace cinder::physics

// A triangle mesh that is solid from both sides. Jolt's bodies pass through a triangle's back, and giving it
// every triangle twice would double the time and memory that a level takes, and sharpen every edge.
#pragma once

#include "physics/jolt.h"

namespace cinder::physics {

void register_double_sided_shapes(); // once, after Jolt's own
JPH::ShapeRefC double_sided(const JPH::Shape& mesh);
// The mesh within a double-sided shape. Any other shape is itself.
const JPH::Shape& one_sided(const JPH::Shape&);

} // namespace cinder::physics

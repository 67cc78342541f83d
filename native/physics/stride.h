// One step's movement over the ground: along slopes, up steps and down them.
#pragma once

#include "physics/capsule.h"

namespace cinder::physics {

// A step of exactly step_height must still be climbed.
inline float highest_step(const CharacterDesc& desc) {
    return desc.step_height > 0 ? desc.step_height + 0.005f : 0;
}

// The horizontal velocity, tilted to run along the slope underfoot at the same speed and bearing.
Vec3 along_ground(const Capsule&, const CharacterDesc&, Vec3 run);
// Moves a grounded capsule, and says whether it is still grounded.
bool take_stride(Capsule&, const CharacterDesc&, Vec3 velocity, float dt);
bool has_footing(const Capsule&, const CharacterDesc&);

} // namespace cinder::physics

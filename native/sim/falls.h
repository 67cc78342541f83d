// Steers the capsules of the characters that are down.
#pragma once

#include "sim/api.h"

namespace cinder::sim {

// Each capsule chases its ragdoll's hips, so the camera follows and there is always room to stand up. `rows`
// are among `states`; `standing` has the hips' rotations when upright and facing +Z. Also returns the places
// in `rows` of those that are further than `leashes` from their hips, which should be teleported there.
std::tuple<Records<physics::Steering>, std::vector<uint32_t>>
chase_ragdolls(const States& states, anim::Ints rows, anim::Floats positions, anim::Floats rotations,
               std::span<const double> standing, std::span<const double> leashes);
// From the animation system's `demands`.
Records<physics::Steering> steer_rising(anim::Floats demands);

} // namespace cinder::sim

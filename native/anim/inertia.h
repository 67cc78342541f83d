// Inertialisation: after a cut, the difference from the pose that was showing dies away, at its old velocity.
#pragma once

#include "anim/pose.h"

namespace cinder::anim {

struct Inertia {
    std::shared_ptr<const std::vector<float>> terms; // the difference, then its rate; none: at rest
    float elapsed = 0, duration = 0;
};

// A pose, the same a `moment` later, and the same a moment after that.
using Glimpse = std::array<std::vector<float>, 3>;
Inertia inertia_between(const RigData&, const Glimpse& shown, const Glimpse& next, float moment,
                        float duration);
void add_inertia(const RigData&, const Inertia&, std::vector<float>& spare, float* pose);

} // namespace cinder::anim

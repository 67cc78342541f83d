// Inertialisation: after a cut, the difference from the pose that was showing dies away, at its old velocity.
#pragma once

#include "anim/pose.h"

namespace cinder::anim {

struct Inertia {
    std::shared_ptr<const std::vector<float>> terms; // the difference, then its rate; none: at rest
    float elapsed = 0, duration = 0;
};

// Each pair is a pose, and the same `moment` seconds later.
using PosePair = std::array<std::vector<float>, 2>;
Inertia inertia_between(const RigData&, const PosePair& shown, const PosePair& next, float moment,
                        float duration);
void add_inertia(const RigData&, const Inertia&, std::vector<float>& spare, float* pose);

} // namespace cinder::anim

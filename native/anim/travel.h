// Root motion: a move over the ground and a turn about Y.
#pragma once

#include "anim/pose.h"

namespace cinder::anim {

struct Travel {
    double x = 0, z = 0, yaw = 0;
};

// From one phase to another that is `laps` loops on, as seen from where the character stood at the first.
Travel travel_between(const ClipData&, float from, float to, uint64_t laps);

} // namespace cinder::anim

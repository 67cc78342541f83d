// Two-bone IK.
#pragma once

#include "anim/space.h"

namespace cinder::anim {

struct Limb {
    Vec hip, knee, ankle, toe;

    double thigh() const { return length(knee - hip); }
    double shin() const { return length(ankle - knee); }
    double full() const { return thigh() + shin(); }
};

// Follows `value` up to `from`, and then only nears `limit`, with no kink.
double soften(double value, double from, double limit);

// How far from the hip the ankle may go when it is wanted `distance` away. A knee moves ever faster as it
// straightens, so the last of its reach is given out slowly. With no `strictness` the pose's own reach is
// kept.
double allowed_reach(const Limb& pose, double distance, double strictness);

struct Bend {
    Transform thigh, shin;
    Vec ankle;
};

// The knee keeps to its side of the leg, or goes `ahead` if the pose has it straight.
Bend bend_limb(const Limb& pose, Vec hip, Vec target, double reach, Vec ahead);

} // namespace cinder::anim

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

double longest_reach(const Limb& pose);

struct Bend {
    Transform thigh, shin;
};

// The knee keeps to its side of the leg, or goes `ahead` if the pose has it straight. In an upright leg it
// is then turned about +Y by `twist`. The shin always ends at the target: what the knee cannot make up, the
// joints give.
Bend bend_limb(const Limb& pose, Vec hip, Vec target, Vec ahead, double twist);
// For a leg of one bone, which swings from the hip and slides up into the body.
Bend swing_peg(const Limb& pose, Vec hip, Vec target);

} // namespace cinder::anim

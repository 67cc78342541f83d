// Two-bone IK.
#pragma once

#include "anim/rotor.h"

namespace cinder::anim {

struct Limb {
    Vec hip, knee, ankle, toe;
};

struct Spans {
    double thigh, shin, own; // the last is from the hip to the ankle, as it is posed

    double full() const { return thigh + shin; }
    double longest() const; // that `bend_limb` makes it
};

inline Spans spans_of(const Limb& pose) {
    return {length(pose.knee - pose.hip), length(pose.ankle - pose.knee), length(pose.ankle - pose.hip)};
}

// Follows `value` up to `from`, and then only nears `limit`, with no kink.
inline double soften(double value, double from, double limit) {
    const double over = value - from, room = std::max(limit - from, 0.0);
    return over <= 0 ? value : from + room * over / (room + over);
}

// How far from the hip the ankle may go when it is wanted `distance` away. A knee moves ever faster as it
// straightens, so the last of its reach is given out slowly. With no `strictness` the pose's own reach is
// kept.
double allowed_reach(const Spans&, double distance, double strictness);

// The thigh turns about the hip and takes that to `top`. The shin always ends at the target: what the knee
// cannot make up, the joints give.
struct Bend {
    Rotor thigh, shin;
    Vec top;
};

// The knee keeps to its side of the leg, or goes `ahead` if the pose has it straight. In an upright leg it
// is then turned about +Y by `twist`.
Bend bend_limb(const Limb& pose, const Spans&, Vec hip, Vec target, Vec ahead, double twist);
// For a leg of one bone, which swings from the hip and slides up into the body.
Bend swing_peg(const Limb& pose, Vec hip, Vec target);

} // namespace cinder::anim

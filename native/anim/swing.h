// How high a foot is lifted around its plants.
#pragma once

#include "anim/planter.h"

namespace cinder::anim {

constexpr double kSwingClearance = 0.03;           // metres
constexpr double kSettling = 0.04, kRising = 0.06; // seconds
constexpr double kFastestDescent = 1.2;            // metres a second

// How high a foot may be, above its least clearance, so long before it lands or after it leaves.
inline double headroom(double seconds) { return kFastestDescent * seconds * (1 + seconds / kSettling); }

// On the ground through a plant, and clear of it from the moment that the lock lets go.
// `more` is what keeps each joint clear of the height at which it settles, if that is not a flat foot's.
inline double shaped(double clearance, double gap, double half, double more) {
    if (gap < 0) {
        const double edge =
            saturated(1 + gap / std::clamp(0.35 * half, std::min(kSettling, 0.7 * half), 3 * kSettling));
        return (kClearance + more) * edge * edge;
    }
    const double rise = 1 - saturated(gap / std::clamp(0.4 * half, kRising, 2 * kRising));
    const double lowest = more + kSwingClearance + (kClearance - kSwingClearance) * rise * rise;
    return lowest + soften(std::max(clearance - lowest, 0.0), headroom(gap) / 2, headroom(gap));
}

} // namespace cinder::anim

// Distance matching and turn warping: starts, stops, pivots and turns that follow a controller, not the
// clock.
#pragma once

#include "anim/pose.h"

namespace cinder::anim {

// A clip's root motion as two curves that never go back, sampled at even phases.
struct MotionCurves {
    std::vector<float> phases;
    std::vector<float> distance; // along its path, in the model's units
    std::vector<float> turned;   // from 0 to 1; empty if the clip hardly turns
    float at_rest = 0;           // the distance at which it is slowest: a stop's end, or a pivot's middle
};

MotionCurves motion_curves(const ClipData&);
// Where the clip should be as the character makes this progress, when it has only just been entered.
float entry_phase(const MotionCurves&, const Progress&);
// The rate, in phase a second, that keeps the clip level with the character. Standing, it keeps `own_rate`.
float matched_rate(const MotionCurves&, const Progress&, float phase, float own_rate);
// The share of what was left of the clip's turn that it makes between two phases, if any was left.
std::optional<double> share_turned(const MotionCurves&, float from, float to);

} // namespace cinder::anim

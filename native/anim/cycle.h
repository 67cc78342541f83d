// Gait cycles: where a state's phase falls in each of its clips, and what that means for the feet.
#pragma once

#include "anim/graph.h"

namespace cinder::anim {

constexpr size_t kFeet = 2;
// A multiple of every number of cycles that a clip may hold, so that a count of laps can wrap.
constexpr uint32_t kLapsWrap = 720720;

// What the clips that are playing say of the feet.
struct Footfall {
    double marked = 0; // the share of the pose that has plants
    double stride = 1;
    // In seconds: to the nearest edge of a plant, negative within one; and half of a plant's length.
    double gap[kFeet] = {}, half[kFeet] = {};
};

// The clip's phase, plus one for each time that it has looped.
double unwrapped_phase(const Cycle&, uint64_t lap, float phase);
float warped_phase(const Cycle&, const Playing&);

inline float clip_phase(const GraphData& graph, const Node& leaf, const Playing& playing) {
    return leaf.cycle < 0 ? playing.phase : warped_phase(graph.planting.cycles[leaf.cycle], playing);
}

Footfall footfall_of(const GraphData&, const std::vector<Playing>& stack, const float* parameters);

} // namespace cinder::anim

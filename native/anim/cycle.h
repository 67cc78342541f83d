// Gait cycles: where a state's phase falls in each of its clips, and what that means for the feet.
#pragma once

#include "anim/graph.h"

namespace cinder::anim {

constexpr size_t kMostLegs = 32;
// A multiple of every number of cycles that a clip may hold, so that a count of laps can wrap.
constexpr uint32_t kLapsWrap = 720720;

// What the clips that are playing say of the feet.
struct Footfall {
    // In seconds.
    struct Timing {
        double gap;   // to the nearest edge of a plant; negative within one
        double half;  // of a plant's length
        double swing; // from one plant to the next
        double lead;  // see `Plant`; this one is in the model's units
        bool early;   // the middle of the nearest plant is still to come

        double until_down() const {
            return gap < 0 ? until_up() + swing : early ? gap : std::max(swing - gap, gap);
        }
        double until_up() const { return early ? 2 * half + gap : -gap; }
    };

    double marked = 0; // the share of the pose that has plants
    double stride = 1;
    double snap = 0;                  // see `Cycle`
    double speed = 0;                 // over the ground, as the clips are played, in m/s
    std::array<double, 2> way{};      // in model space, and of no set length
    bool performing = false;          // a move or a clip's root motion is in charge of the character
    bool matched = false;             // a start, stop, pivot or turn is playing
    std::optional<double> turn_share; // see `share_turned`
    Timing feet[kMostLegs];
};

// The clip's phase, plus one for each time that it has looped.
double unwrapped_phase(const Cycle&, uint64_t lap, float phase);
// The other way: how many laps of its state it takes to come to a phase of the clip.
double laps_at(const Cycle&, double phase);
float warped_phase(const Cycle&, const Playing&);

inline float clip_phase(const GraphData& graph, const Node& leaf, const Playing& playing) {
    return leaf.cycle < 0 ? playing.phase : warped_phase(graph.planting.cycles[leaf.cycle], playing);
}

Footfall footfall_of(const GraphData&, const std::vector<Playing>& stack, const float* parameters);

} // namespace cinder::anim

#include "anim/cycle.h"

#include "anim/animator.h"

#include <cmath>

namespace cinder::anim {

double unwrapped_phase(const Cycle& cycle, uint64_t lap, float phase) {
    const double at = double(lap % cycle.laps) + phase;
    size_t knot = 1;
    while (knot + 1 < cycle.from.size() && cycle.from[knot] <= at)
        ++knot;
    const double t = (at - cycle.from[knot - 1]) / (cycle.from[knot] - cycle.from[knot - 1]);
    const double loops = double(lap / cycle.laps) * std::round(cycle.to.back() - cycle.to.front());
    return cycle.to[knot - 1] + t * (cycle.to[knot] - cycle.to[knot - 1]) + loops;
}

float warped_phase(const Cycle& cycle, const Playing& playing) {
    const double phase = unwrapped_phase(cycle, playing.lap % cycle.laps, playing.phase);
    return float(phase > 1 ? phase - 1 : phase);
}

// It is summed in metres of ground, since that is how the clips' feet blend. A mean of their phases would
// keep a foot down for far too long between a walk and a run.
Footfall footfall_of(const GraphData& graph, const std::vector<Playing>& stack, const float* parameters) {
    Footfall sum;
    double speed = 0;
    visit_states(stack, [&](const Playing& playing, float state_weight) {
        const State& state = graph.states[playing.state];
        const Pace pace = pace_of(graph, state, parameters, true);
        sum.stride += state_weight * (pace.stride - 1);
        visit_leaves(graph, state, parameters, state_weight,
                     [&](const Node& leaf, const ClipData& clip, float weight) {
                         if (leaf.cycle < 0 || !(leaf.ground_speed > 0) ||
                             graph.planting.cycles[leaf.cycle].plants.empty())
                             return;
                         const Cycle& cycle = graph.planting.cycles[leaf.cycle];
                         const double metres = weight * leaf.ground_speed * clip.duration(),
                                      phase = warped_phase(cycle, playing);
                         for (uint32_t foot = 0; foot < kFeet; ++foot) {
                             double gap = 1, half = 0;
                             for (const Plant& plant : cycle.plants) {
                                 const double from_middle =
                                     std::remainder(phase - plant.down - plant.length / 2, 1.0);
                                 if (plant.foot == foot && std::abs(from_middle) - plant.length / 2 < gap) {
                                     half = plant.length / 2;
                                     gap = std::abs(from_middle) - half;
                                 }
                             }
                             sum.gap[foot] += metres * gap;
                             sum.half[foot] += metres * half;
                         }
                         sum.marked += weight;
                         speed += metres / cycle.laps * pace.rate;
                     });
    });
    for (size_t foot = 0; foot < kFeet; ++foot) {
        sum.gap[foot] /= std::max(speed, 1e-9);
        sum.half[foot] /= std::max(speed, 1e-9);
    }
    return sum;
}

} // namespace cinder::anim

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

double laps_at(const Cycle& cycle, double phase) {
    const double loops = std::floor(phase - cycle.to.front()), at = phase - loops;
    size_t knot = 1;
    while (knot + 1 < cycle.to.size() && cycle.to[knot] <= at)
        ++knot;
    const double t = (at - cycle.to[knot - 1]) / std::max(double(cycle.to[knot] - cycle.to[knot - 1]), 1e-9);
    return cycle.from[knot - 1] + t * (cycle.from[knot] - cycle.from[knot - 1]) + loops * cycle.laps;
}

// Where a foot is in one clip, as shares of the time that the clip takes.
static Footfall::Timing timing_in(const Cycle& cycle, uint32_t foot, double phase) {
    Footfall::Timing timing{1, 0, 0, 0, false};
    double plants = 0;
    for (const Plant& plant : cycle.timed) {
        if (plant.foot != foot)
            continue;
        ++plants;
        const double half = plant.length / 2, past = phase - plant.down - half;
        const double from_middle = past - std::floor(past + 0.5);
        if (std::abs(from_middle) - half < timing.gap)
            timing = {std::abs(from_middle) - half, half, 0, plant.lead, from_middle < 0};
    }
    timing.swing = std::max(1 / std::max(plants, 1.0) - 2 * timing.half, 0.0);
    return timing;
}

// It is summed in metres of ground, since that is how the clips' feet blend. A mean of their phases would
// keep a foot down for far too long between a walk and a run.
Footfall footfall_of(const GraphData& graph, const std::vector<Playing>& stack, const float* parameters) {
    Footfall sum;
    const std::span feet(sum.feet, graph.planting.legs.size());
    std::ranges::fill(feet, Footfall::Timing());
    double most = 0;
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
                                      phase = (playing.lap % cycle.laps + double(playing.phase)) / cycle.laps;
                         for (uint32_t foot = 0; foot < feet.size(); ++foot) {
                             const Footfall::Timing own = timing_in(cycle, foot, phase);
                             feet[foot].gap += metres * own.gap;
                             feet[foot].half += metres * own.half;
                             feet[foot].swing += metres * own.swing;
                             feet[foot].lead += weight * own.lead;
                             if (metres > most)
                                 feet[foot].early = own.early;
                         }
                         most = std::max(most, metres);
                         sum.marked += weight;
                         const double hurry = pace.rate * clip.duration() / cycle.laps;
                         sum.snap += weight * cycle.snap * hurry * hurry;
                         const double speed = metres / cycle.laps * pace.rate;
                         sum.speed += speed;
                         sum.way = {sum.way[0] + speed * cycle.way[0], sum.way[1] + speed * cycle.way[1]};
                     });
    });
    const double seconds = 1 / std::max(sum.speed, 1e-9);
    for (Footfall::Timing& foot : feet)
        foot = {foot.gap * seconds, foot.half * seconds, foot.swing * seconds, foot.lead * sum.stride,
                foot.early};
    sum.speed *= sum.stride;
    return sum;
}

} // namespace cinder::anim

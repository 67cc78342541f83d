#include "anim/graph.h"

#include "anim/arcs.h"
#include "anim/legs.h"

#include <cmath>
#include <numeric>

namespace cinder::anim {
namespace {

std::vector<const ClipData*> clips_under(const GraphData& graph, int32_t root) {
    std::vector<const ClipData*> clips;
    for (std::vector<uint32_t> open(root >= 0, uint32_t(root)); !open.empty();) {
        const Node& node = graph.nodes[open.back()];
        open.pop_back();
        if (node.clip >= 0)
            clips.push_back(graph.clips[node.clip].get());
        else
            for (uint32_t i = 0; i < node.child_count; ++i)
                open.push_back(node.first_child + i);
    }
    return clips;
}

void find_wide_bones(GraphData& graph) {
    const RigData& rig = *graph.rig;
    std::vector<const ClipData*> poses, differences;
    for (const State& state : graph.states) {
        const auto clips = clips_under(graph, state.root);
        graph.wide_in_state.push_back(wide_bones(rig, clips));
        auto& all = graph.layers[state.layer].additive ? differences : poses;
        all.insert(all.end(), clips.begin(), clips.end());
    }
    // An override of an additive layer blends from a pose that is in no clip.
    if (!std::ranges::is_sorted(graph.layers, {}, &Layer::additive)) {
        graph.wide.resize(rig.bones());
        std::iota(graph.wide.begin(), graph.wide.end(), 0);
    } else
        std::ranges::set_union(wide_bones(rig, poses, &rig.rest),
                               wide_bones(rig, differences, &rig.no_difference),
                               std::back_inserter(graph.wide));
}

} // namespace

Graph::Graph(const Rig& rig, const std::vector<Clip>& clips, std::vector<Parameter> parameters,
             std::vector<Node> nodes, std::vector<State> states, std::vector<Layer> layers,
             Planting planting) {
    const auto within = [](auto index, const auto& list) {
        require(size_t(index) < list.size(), "a compiled animator graph has an index out of range");
    };
    const auto within_if_given = [&](int32_t index, const auto& list) {
        if (index >= 0)
            within(index, list);
    };
    GraphData graph;
    graph.rig = rig.data;
    for (const Clip& clip : clips) {
        require(clip.data->rig == rig.data, "this clip was cooked for another skeleton");
        graph.clips.push_back(clip.data);
    }
    for (size_t i = 0; i < nodes.size(); ++i) {
        const Node& node = nodes[i];
        if (node.clip >= 0) {
            within(node.clip, clips);
            within_if_given(node.cycle, planting.cycles);
            continue;
        }
        require(node.child_count > 0 && node.first_child > i, "a blend needs children, listed after it");
        require(node.parameter_y < 0 || node.child_count <= kMostPoints, "a 2D blend has too many children");
        within(node.parameter_x, parameters);
        within_if_given(node.parameter_y, parameters);
        within(size_t(node.first_child) + node.child_count - 1, nodes);
    }
    within(0, layers);
    for (const State& state : states) {
        within(state.layer, layers);
        within_if_given(state.root, nodes);
        within_if_given(state.match_parameter, parameters);
        if (state.match_distance || state.warp_turn) {
            require(state.root >= 0 && nodes[state.root].clip >= 0, "a matched state must play one clip");
            graph.motion_curves.resize(states.size());
            graph.motion_curves[&state - states.data()] = motion_curves(*graph.clips[nodes[state.root].clip]);
        }
    }
    for (Layer& layer : layers) {
        within(layer.first_state, states);
        within_if_given(layer.weight_parameter, parameters);
        for (const Transition& transition : layer.transitions) {
            within(transition.target, states);
            for (const Condition& condition : transition.conditions)
                within(condition.parameter, parameters);
        }
        const size_t bones = rig.data->bones();
        require(layer.mask.size() == bones + rig.data->morphs, "a mask must cover every bone and morph");
        layer.mask.insert(layer.mask.begin() + bones, rig.data->groups() * kLanes - bones, 0.0f);
    }
    for (const Cycle& cycle : planting.cycles)
        require(cycle.laps > 0 && cycle.from.size() > 1 && cycle.from.size() == cycle.to.size(),
                "a cycle needs a lap and two knots");
    graph.leg_parts = parts_of_legs(*rig.data, planting.legs);
    graph.planting = std::move(planting);
    graph.parameters = std::move(parameters);
    graph.nodes = std::move(nodes);
    graph.states = std::move(states);
    graph.layers = std::move(layers);
    find_wide_bones(graph);
    survey_legs(graph);
    data = std::make_shared<const GraphData>(std::move(graph));
}

void band_weights(std::span<const Node> nodes, float x, float y, float* weights) {
    float total = 0;
    for (size_t i = 0; i < nodes.size(); ++i) {
        // In doubles, where the square of the smallest gap between two floats is not yet zero.
        const double own_x = nodes[i].x, own_y = nodes[i].y;
        double least = 1, sharing = 0;
        for (const Node& other : nodes) {
            const double dx = other.x - own_x, dy = other.y - own_y, span = dx * dx + dy * dy;
            if (span == 0)
                ++sharing;
            else
                least = std::min(least, 1 - ((x - own_x) * dx + (y - own_y) * dy) / span);
        }
        total += weights[i] = float(std::max(least, 0.0) / sharing);
    }
    // The nearest point has at least a half, so the total is never zero.
    for (size_t i = 0; i < nodes.size(); ++i)
        weights[i] /= total;
}

Column<float> plane_weights(Floats points, Floats samples) {
    std::vector<Node> nodes;
    for (size_t i = 0; i + 1 < points.size(); i += 2)
        nodes.push_back({.x = points[i], .y = points[i + 1]});
    Column<float> weights;
    weights.values.resize(samples.size() / 2 * nodes.size());
    for (size_t i = 0; i < samples.size() / 2; ++i)
        band_weights(nodes, samples[2 * i], samples[2 * i + 1], weights.values.data() + i * nodes.size());
    return weights;
}

Pace pace_of(const GraphData& graph, const State& state, const float* parameters, bool can_stretch) {
    if (state.root < 0)
        return {state.speed};
    float rate = 0, stride = 0, moving_rate = 0, moving_weight = 0;
    visit_leaves(graph, state, parameters, 1, [&](const Node& leaf, const ClipData& clip, float weight) {
        // A clip of one instant has no rate of its own. It counts as a second long, so that its state ends.
        float duration = clip.duration() > 0 ? clip.duration() : 1;
        if (leaf.cycle >= 0)
            duration /= float(graph.planting.cycles[leaf.cycle].laps);
        rate += weight / duration;
        if (leaf.ground_speed > 0) {
            stride += weight * leaf.ground_speed * duration;
            moving_rate += weight / duration;
            moving_weight += weight;
        }
    });
    float stretch = 1;
    if (state.match_parameter >= 0 && stride > 0) {
        // A blended cycle covers the blended stride, so this rate keeps a planted foot still.
        const float needed = std::abs(parameters[state.match_parameter]) / stride;
        const float cadence = moving_rate / moving_weight;
        // While there is hardly any stride to match, the still clips keep their own pace.
        const float share = std::min(1.0f, moving_weight * 20);
        // To go faster people raise stride and cadence about equally, though a leg has little reach to spare.
        // To go slower they mostly shorten the stride: a run in slow motion floats.
        if (can_stretch && graph.planting.match_stride) {
            const float root = std::sqrt(needed / cadence), shared = root < 1 ? root * std::sqrt(root) : root;
            stretch +=
                (std::clamp(graph.planting.match_rate ? shared : needed / rate, 0.45f, 1.12f) - 1) * share;
        }
        // Far from the clips' own cadence a slide looks better than the rate would.
        if (graph.planting.match_rate)
            rate += (std::clamp(needed / stretch, cadence / 4, cadence * 3) - rate) * share;
    }
    return {rate * state.speed, stretch};
}

} // namespace cinder::anim

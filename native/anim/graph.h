#pragma once

#include "anim/matching.h"

namespace cinder::anim {

struct GraphData {
    std::shared_ptr<const RigData> rig;
    std::vector<std::shared_ptr<const ClipData>> clips;
    std::vector<Parameter> parameters;
    std::vector<Node> nodes;
    std::vector<State> states;
    std::vector<Layer> layers;               // their masks padded to whole groups of bones
    std::vector<MotionCurves> motion_curves; // for each state, or empty if none is matched
    Planting planting;
    std::vector<uint8_t> leg_parts; // see `parts_of_legs`
    // See `wide_bones`: for fades and layers, and for the tree of each state.
    std::vector<uint32_t> wide;
    std::vector<std::vector<uint32_t>> wide_in_state;
};

constexpr size_t kMostPoints = 64;

// Gradient bands: writes one weight for each of the nodes, by their points.
void band_weights(std::span<const Node>, float x, float y, float* weights);

// Calls visit(node index, weight) for each node of a tree that has any weight, parents first.
template <class Visit>
void visit_weighted(const GraphData& graph, uint32_t index, const float* parameters, float weight,
                    Visit& visit) {
    if (!(weight > 0))
        return;
    visit(index, weight);
    const Node& node = graph.nodes[index];
    if (node.clip >= 0)
        return;
    const float value = parameters[node.parameter_x];
    if (node.parameter_y >= 0) {
        float weights[kMostPoints];
        band_weights({&graph.nodes[node.first_child], node.child_count}, value, parameters[node.parameter_y],
                     weights);
        for (uint32_t i = 0; i < node.child_count; ++i)
            visit_weighted(graph, node.first_child + i, parameters, weight * weights[i], visit);
        return;
    }
    const uint32_t last = node.first_child + node.child_count - 1;
    uint32_t low = node.first_child;
    while (low < last && graph.nodes[low + 1].x <= value)
        ++low;
    const float from = graph.nodes[low].x;
    const float t = low == last || value <= from ? 0 : (value - from) / (graph.nodes[low + 1].x - from);
    visit_weighted(graph, low, parameters, weight * (1 - t), visit);
    visit_weighted(graph, low + 1, parameters, weight * t, visit);
}

// Calls visit(leaf, its clip, weight) for each leaf that has any weight.
template <class Visit>
void visit_leaves(const GraphData& graph, const State& state, const float* parameters, float weight,
                  Visit visit) {
    auto leaves_only = [&](uint32_t index, float node_weight) {
        if (const Node& node = graph.nodes[index]; node.clip >= 0)
            visit(node, *graph.clips[node.clip], node_weight);
    };
    if (state.root >= 0)
        visit_weighted(graph, state.root, parameters, weight, leaves_only);
}

struct Pace {
    float rate;       // in cycles a second
    float stride = 1; // what the feet's travel must be multiplied by
};
Pace pace_of(const GraphData&, const State&, const float* parameters, bool can_stretch);

} // namespace cinder::anim

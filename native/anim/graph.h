#pragma once

#include "anim/pose.h"

namespace cinder::anim {

struct GraphData {
    std::shared_ptr<const RigData> rig;
    std::vector<std::shared_ptr<const ClipData>> clips;
    std::vector<float> defaults;
    std::vector<Node> nodes;
    std::vector<State> states;
    std::vector<Event> events;
    std::vector<Transition> transitions; // the first that can fire does
};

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
    const float value = parameters[node.parameter];
    const uint32_t last = node.first_child + node.child_count - 1;
    uint32_t low = node.first_child;
    while (low < last && graph.nodes[low + 1].threshold <= value)
        ++low;
    const float from = graph.nodes[low].threshold;
    const float t =
        low == last || value <= from ? 0 : (value - from) / (graph.nodes[low + 1].threshold - from);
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
    visit_weighted(graph, state.root, parameters, weight, leaves_only);
}

// In cycles a second.
float phase_rate(const GraphData&, const State&, const float* parameters);

} // namespace cinder::anim

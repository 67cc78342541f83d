#include "anim/graph.h"

#include <cmath>

namespace cinder::anim {

Graph::Graph(const Rig& rig, const std::vector<Clip>& clips, std::vector<float> defaults,
             std::vector<Node> nodes, std::vector<State> states, std::vector<Event> events,
             std::vector<Transition> transitions) {
    const auto within = [](auto index, const auto& list) {
        require(size_t(index) < list.size(), "a compiled animator graph has an index out of range");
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
            continue;
        }
        require(node.child_count > 0 && node.first_child > i, "a blend needs children, listed after it");
        within(node.parameter, defaults);
        within(size_t(node.first_child) + node.child_count - 1, nodes);
    }
    within(0, states);
    for (const State& state : states) {
        within(state.root, nodes);
        if (state.match_parameter >= 0)
            within(state.match_parameter, defaults);
    }
    for (const Transition& transition : transitions) {
        within(transition.target, states);
        for (const Condition& condition : transition.conditions)
            within(condition.parameter, defaults);
    }
    graph.defaults = std::move(defaults);
    graph.nodes = std::move(nodes);
    graph.states = std::move(states);
    graph.events = std::move(events);
    graph.transitions = std::move(transitions);
    data = std::make_shared<const GraphData>(std::move(graph));
}

float phase_rate(const GraphData& graph, const State& state, const float* parameters) {
    float rate = 0, stride = 0, moving_rate = 0, moving_weight = 0;
    visit_leaves(graph, state, parameters, 1, [&](const Node& leaf, const ClipData& clip, float weight) {
        // A clip of one instant has no rate of its own. It counts as a second long, so that its state ends.
        const float duration = clip.duration() > 0 ? clip.duration() : 1;
        rate += weight / duration;
        if (leaf.ground_speed > 0) {
            stride += weight * leaf.ground_speed * duration;
            moving_rate += weight / duration;
            moving_weight += weight;
        }
    });
    if (state.match_parameter >= 0 && stride > 0) {
        // A blended cycle covers the blended stride, so this rate keeps a planted foot still. Far from the
        // clips' own cadence a slide looks better than the rate would.
        const float cadence = moving_rate / moving_weight;
        const float matched =
            std::clamp(std::abs(parameters[state.match_parameter]) / stride, cadence / 4, cadence * 3);
        // While there is hardly any stride to match, the still clips keep their own pace.
        rate += (matched - rate) * std::min(1.0f, moving_weight * 20);
    }
    return rate * state.speed;
}

} // namespace cinder::anim

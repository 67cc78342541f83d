#include "anim/graph.h"

#include <cmath>

namespace cinder::anim {
namespace {

constexpr size_t kMostStatesAtOnce = 6;
constexpr float kMostCyclesAStep = 1000; // bounds the events that one step can fire

// Four-byte members only: it is hashed as bytes.
struct Playing {
    uint32_t state;
    float phase;
    float fade;      // from 0 to 1: its weight against everything that was playing before it
    float fade_rate; // per second
    uint32_t just_entered;
};

// The states that are fading out go on playing under the newest, which is why interrupting a fade cannot pop.
struct Animator {
    std::shared_ptr<const GraphData> graph;
    std::vector<float> parameters;
    std::vector<Playing> playing; // oldest first
};

template <class Visit>
void visit_states(const Animator& animator, Visit visit) {
    float left = 1;
    for (size_t i = animator.playing.size(); i-- > 0;) {
        const float weight = i == 0 ? left : left * animator.playing[i].fade;
        visit(animator.playing[i], weight);
        left -= weight;
    }
}

void enter(Animator& animator, uint32_t state, float fade) {
    if (!(fade > 0))
        animator.playing.clear();
    else if (animator.playing.size() == kMostStatesAtOnce)
        animator.playing.erase(animator.playing.begin());
    animator.playing.push_back({state, 0, fade > 0 ? 0.0f : 1.0f, fade > 0 ? 1 / fade : 0, true});
}

void take_transition(Animator& animator) {
    const Playing& current = animator.playing.back();
    const auto holds = [&](const Condition& condition) {
        const float value = animator.parameters[condition.parameter];
        return condition.above < value && value < condition.below;
    };
    for (const Transition& transition : animator.graph->transitions) {
        const bool applies = transition.source < 0 ? transition.target != current.state
                                                   : uint32_t(transition.source) == current.state;
        if (applies && current.phase >= transition.exit_phase &&
            std::ranges::all_of(transition.conditions, holds))
            return enter(animator, transition.target, transition.duration);
    }
}

template <class Fire>
void advance(Animator& animator, float dt, Fire fire) {
    const GraphData& graph = *animator.graph;
    take_transition(animator);
    for (Playing& each : animator.playing) {
        const State& state = graph.states[each.state];
        const float step =
            std::min(kMostCyclesAStep, dt * phase_rate(graph, state, animator.parameters.data()));
        const float from = each.phase, to = state.loop ? from + step : std::min(from + step, 1.0f);
        // Only the newest state speaks, or a fade between two gaits would double each footstep.
        if (&each == &animator.playing.back())
            for (float cycle = 0; cycle <= (state.loop ? to : 0); ++cycle)
                for (uint32_t i = 0; i < graph.events.size(); ++i) {
                    const float at = cycle + graph.events[i].phase;
                    if (graph.events[i].state == each.state && at <= to &&
                        (at > from || (each.just_entered && at == from)))
                        fire(i);
                }
        each.phase = state.loop ? to - std::floor(to) : to;
        each.fade = std::min(1.0f, each.fade + each.fade_rate * dt);
        each.just_entered = false;
    }
    for (size_t i = animator.playing.size(); i-- > 1;)
        if (animator.playing[i].fade == 1) {
            animator.playing.erase(animator.playing.begin(), animator.playing.begin() + i);
            break;
        }
}

} // namespace

struct SavedSystem {
    Pool<Animator> animators{1, "animator", "animators"};
};

struct System : SavedSystem {
    std::vector<float> pose;
    std::vector<Affine> bones;
};

std::shared_ptr<System> make_system() { return std::make_shared<System>(); }

std::vector<Tally> tally(System& system, bool with_labels) { return {system.animators.tally(with_labels)}; }

Handle add(System& system, const Graph& graph, float phase, const Label& label) {
    return system.animators.add({graph.data, graph.data->defaults, {{0, phase, 1, 0, true}}}, share(label));
}

void remove(System& system, Handle handle) { system.animators.remove(handle); }

void set_graph(System& system, Handle handle, const Graph& graph, Ints state_map, Ints parameter_map) {
    Animator& old = system.animators[handle];
    require(state_map.size() == old.graph->states.size() && parameter_map.size() == old.parameters.size(),
            "the maps must cover the graph that is playing");
    Animator next{graph.data, graph.data->defaults, {}};
    for (size_t i = 0; i < parameter_map.size(); ++i)
        if (size_t(parameter_map[i]) < next.parameters.size())
            next.parameters[parameter_map[i]] = old.parameters[i];
    for (Playing each : old.playing)
        if (size_t(state_map[each.state]) < graph.data->states.size()) {
            each.state = state_map[each.state];
            next.playing.push_back(each);
        }
    if (next.playing.empty())
        enter(next, 0, 0);
    old = std::move(next);
}

void set_parameter(System& system, Handles handles, uint32_t parameter, Floats values) {
    require(values.size() == handles.size(), "give one value for each animator");
    for (size_t i = 0; i < handles.size(); ++i) {
        std::vector<float>& parameters = system.animators[handles[i]].parameters;
        require(parameter < parameters.size(), "this animator has no such parameter");
        parameters[parameter] = values[i];
    }
}

void play(System& system, Handle handle, uint32_t state, float fade) {
    Animator& animator = system.animators[handle];
    require(state < animator.graph->states.size(), "this animator has no such state");
    enter(animator, state, fade);
}

AnimatorState animator_state(System& system, Handle handle) {
    const Animator& animator = system.animators[handle];
    const GraphData& graph = *animator.graph;
    AnimatorState out{animator.playing.back().state, animator.playing.back().phase, animator.parameters,
                      std::vector<float>(graph.states.size()), std::vector<float>(graph.nodes.size())};
    visit_states(animator,
                 [&](const Playing& each, float weight) { out.state_weights[each.state] += weight; });
    auto record = [&](uint32_t node, float weight) { out.node_weights[node] = weight; };
    for (const State& state : graph.states)
        visit_weighted(graph, state.root, animator.parameters.data(), 1, record);
    return out;
}

std::tuple<Column<Handle>, Column<uint32_t>> update(System& system, float dt) {
    Column<Handle> animators;
    Column<uint32_t> events;
    system.animators.for_each([&](Handle handle, Animator& animator) {
        advance(animator, dt, [&](uint32_t event) {
            animators.push(handle);
            events.push(event);
        });
    });
    return {std::move(animators), std::move(events)};
}

std::tuple<Column<float, 12>, Column<float>> evaluate(System& system, Handles handles) {
    size_t joints = 0;
    for (const Handle handle : handles)
        joints += system.animators[handle].graph->rig->joint_bones.size();
    Column<float, 12> palettes;
    Column<float> morphs;
    palettes.values.resize(12 * joints);
    auto* palette = reinterpret_cast<Affine*>(palettes.values.data());

    for (const Handle handle : handles) {
        const Animator& animator = system.animators[handle];
        const GraphData& graph = *animator.graph;
        const RigData& rig = *graph.rig;
        system.pose.assign(rig.pose_size(), 0);
        system.bones.resize(rig.bones());
        visit_states(animator, [&](const Playing& each, float state_weight) {
            visit_leaves(graph, graph.states[each.state], animator.parameters.data(), state_weight,
                         [&](const Node&, const ClipData& clip, float weight) {
                             add_sample(clip, clip.start() + each.phase * clip.duration(), weight,
                                        system.pose.data());
                         });
        });
        to_model_space(rig, system.pose.data(), system.bones.data());
        to_palette(rig, system.bones.data(), palette);
        palette += rig.joint_bones.size();
        morphs.values.insert(morphs.values.end(), system.pose.begin() + rig.morph_start(), system.pose.end());
    }
    return {std::move(palettes), std::move(morphs)};
}

Snapshot snapshot(System& system) { return {std::make_shared<const SavedSystem>(system)}; }

void restore(System& system, const Snapshot& from) { system.animators.restore(from.saved->animators); }

std::string state_bytes(System& system) {
    std::string bytes;
    const auto append = [&](const auto& list) {
        bytes.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof list[0]);
    };
    system.animators.for_each([&](Handle, const Animator& animator) {
        append(animator.parameters);
        append(animator.playing);
    });
    return bytes;
}

} // namespace cinder::anim

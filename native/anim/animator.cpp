#include "anim/animator.h"

#include "anim/blending.h"

#include <cmath>
#include <limits>

namespace cinder::anim {
namespace {

constexpr size_t kMostStatesAtOnce = 64;
constexpr size_t kMostChanges = 32;
constexpr uint64_t kMostLapsWithEvents = 1000;
constexpr double kMostLaps = 1e15;    // still a whole number in a double
constexpr float kMoment = 1 / 240.0f; // over which a pose's velocity is taken
constexpr float kArcChangeSeconds = 0.4f;
constexpr float kUsedUp = std::numeric_limits<float>::infinity();

void drop_faintest(Stack& stack) {
    const Playing* faintest = nullptr;
    float least = 2;
    visit_states(stack, [&](const Playing& each, float weight) {
        if (weight < least) {
            least = weight;
            faintest = &each;
        }
    });
    stack.erase(stack.begin() + (faintest - stack.data()));
}

void enter(Stack& stack, uint32_t state, float fade, float phase, bool from_any) {
    const bool fades = fade > 1e-6f;
    const uint32_t serial = stack.empty() ? 0 : stack.back().serial + 1;
    if (!fades)
        stack.clear();
    else if (stack.size() >= kMostStatesAtOnce)
        drop_faintest(stack);
    stack.push_back({state, phase, fades ? 0.0f : 1.0f, fades ? 1 / fade : 0, true, from_any, 0, serial});
}

void record(Animator& animator, const Playing& source, uint32_t target, const Transition* transition) {
    if (animator.in_crowd)
        return;
    Change change{animator.time, source.state, target, !transition, source.phase, 0, {}};
    if (transition) {
        change.exit_phase = transition->exit_phase;
        for (const Condition& condition : transition->conditions)
            change.values.emplace_back(condition.parameter, animator.parameters[condition.parameter]);
    }
    std::vector<Change> changes = animator.changes ? *animator.changes : std::vector<Change>();
    if (changes.size() == kMostChanges)
        changes.erase(changes.begin());
    changes.push_back(std::move(change));
    animator.changes = std::make_shared<const std::vector<Change>>(std::move(changes));
}

const Held* hold_on(const Animator& animator, uint32_t state) {
    const auto found = std::ranges::find(animator.held, state, &Held::state);
    return found == animator.held.end() ? nullptr : &*found;
}

// The first whose conditions hold, and whose exit phase is in (after, upto].
const Transition* ready_transition(const Animator& animator, uint32_t state, float after, float upto) {
    if (hold_on(animator, state))
        return nullptr;
    const size_t layer = animator.graph->states[state].layer;
    const auto holds = [&](const Condition& condition) {
        const float value = animator.parameters[condition.parameter];
        return condition.above < value && value < condition.below;
    };
    for (const Transition& each : animator.graph->layers[layer].transitions) {
        const bool applies = each.source < 0 ? each.target != state : uint32_t(each.source) == state;
        if (applies && after < each.exit_phase && each.exit_phase <= upto &&
            std::ranges::all_of(each.conditions, holds))
            return &each;
    }
    return nullptr;
}

struct Step {
    float phase;
    uint64_t laps;
};

float own_rate(const Animator& animator, const Playing& playing) {
    const GraphData& graph = *animator.graph;
    if (const Held* held = hold_on(animator, playing.state); held && held->rate >= 0)
        return held->rate;
    const State& state = graph.states[playing.state];
    const float rate = pace_of(graph, state, animator.parameters.data(), bool(animator.footing)).rate;
    return state.match_distance
               ? matched_rate(graph.motion_curves[playing.state], animator.progress, playing.phase, rate)
               : rate;
}

// The rate of all the synced states of a stack, or a negative one if there is nothing to keep in step.
float shared_rate(const Animator& animator, const Stack& stack) {
    float sum = 0, total = 0;
    if (stack.size() > 1)
        visit_states(stack, [&](const Playing& each, float weight) {
            if (animator.graph->states[each.state].synced) {
                sum += weight * own_rate(animator, each);
                total += weight;
            }
        });
    return total > 0 ? sum / total : -1;
}

Step step_of(const Animator& animator, const Playing& playing, float shared, float dt) {
    const State& state = animator.graph->states[playing.state];
    const double rate = shared >= 0 && state.synced ? shared : own_rate(animator, playing);
    const double to = playing.phase + std::min(kMostLaps, dt * rate);
    if (!state.loop)
        return {float(std::min(to, 1.0)), 0};
    const auto laps = uint64_t(to);
    const auto phase = float(to - double(laps));
    return phase < 1 ? Step{phase, laps} : Step{0, laps + 1};
}

void move_on(Playing& playing, Step step, float dt) {
    playing.phase = step.phase;
    if (step.laps)
        playing.lap = uint32_t((playing.lap + step.laps) % kLapsWrap);
    playing.fade = std::min(1.0f, playing.fade + playing.fade_rate * dt);
}

Glimpse now_and_soon(Animator animator) {
    Glimpse poses;
    Scratch scratch;
    for (std::vector<float>& pose : poses) {
        blend_pose(animator, scratch);
        pose = scratch.pose;
        for (Stack& stack : animator.layers) {
            const float shared = shared_rate(animator, stack);
            for (Playing& each : stack)
                move_on(each, step_of(animator, each, shared, kMoment), kMoment);
        }
        animator.inertia.elapsed = std::min(animator.inertia.elapsed + kMoment, animator.inertia.duration);
    }
    return poses;
}

// `late` is how much of this update the stack has already played.
void take(Animator& animator, Stack& stack, const Transition& transition, float late) {
    const Playing source = stack.back();
    record(animator, source, transition.target, &transition);
    // A trigger is cleared only after the update, so that every layer can answer it.
    for (const Condition& condition : transition.conditions)
        if (animator.graph->parameters[condition.parameter].kind == Kind::trigger)
            animator.trigger_ages[condition.parameter] = kUsedUp;

    const bool inertial = transition.inertial && transition.duration > 1e-6f;
    Glimpse shown;
    if (inertial) {
        animator.inertia.elapsed = std::min(animator.inertia.elapsed + late, animator.inertia.duration);
        shown = now_and_soon(animator);
        animator.inertia = {};
    }
    enter(stack, transition.target, inertial ? 0 : transition.duration, transition.start_phase,
          transition.source < 0);
    const std::vector<State>& states = animator.graph->states;
    if (states[source.state].synced && states[transition.target].synced && transition.start_phase == 0) {
        stack.back().phase = source.phase;
        stack.back().just_entered = source.just_entered;
    }
    if (states[transition.target].match_distance && transition.start_phase == 0)
        stack.back().phase = entry_phase(animator.graph->motion_curves[transition.target], animator.progress);
    if (inertial) {
        Scratch scratch;
        find_arcs(animator, scratch);
        animator.inertia = inertia_between(*animator.graph->rig, shown, now_and_soon(animator), kMoment,
                                           transition.duration);
        animator.inertia.elapsed = -late;
    }
}

void fire_events(Animator& animator, const Playing& playing, Step step) {
    const uint64_t laps = std::min(step.laps, kMostLapsWithEvents);
    for (uint64_t lap = 0; lap <= laps; ++lap)
        for (const Event& event : animator.graph->states[playing.state].events) {
            const bool ahead = lap > 0 || event.phase > playing.phase ||
                               (playing.just_entered && event.phase == playing.phase);
            if (ahead && (lap < laps || event.phase <= step.phase))
                animator.fired.push_back(event.name);
        }
}

Travel cycle_travel(const ClipData& clip, const Cycle& cycle, const Playing& playing, Step step) {
    const double from = unwrapped_phase(cycle, playing.lap, playing.phase);
    const double to = std::max(from, unwrapped_phase(cycle, playing.lap + step.laps, step.phase));
    return travel_between(clip, float(from - std::floor(from)), float(to - std::floor(to)),
                          uint64_t(to) - uint64_t(from));
}

void add_travel(Animator& animator, const Playing& playing, Step step, float state_weight) {
    const GraphData& graph = *animator.graph;
    visit_leaves(graph, graph.states[playing.state], animator.parameters.data(), state_weight,
                 [&](const Node& leaf, const ClipData& clip, float weight) {
                     if (clip.travel.empty())
                         return;
                     const Travel part =
                         leaf.cycle < 0
                             ? travel_between(clip, playing.phase, step.phase, step.laps)
                             : cycle_travel(clip, graph.planting.cycles[leaf.cycle], playing, step);
                     animator.travel.x += weight * part.x;
                     animator.travel.z += weight * part.z;
                     animator.travel.yaw += weight * part.yaw;
                 });
}

void advance_layer(Animator& animator, size_t layer, float dt) {
    Stack& stack = animator.layers[layer];
    const Transition* const at_start = ready_transition(animator, stack.back().state, -1, stack.back().phase);
    if (at_start)
        take(animator, stack, *at_start, 0);

    const Transition* at_end = nullptr;
    const float shared = shared_rate(animator, stack);
    float left = 1;
    for (size_t i = stack.size(); i-- > 0;) {
        Playing& each = stack[i];
        const Step step = step_of(animator, each, shared, dt);
        // Only the newest state speaks, or a fade between two gaits would double each footstep.
        if (i + 1 == stack.size()) {
            // A loop would wrap past a late exit phase unseen. It leaves now, before its next lap speaks.
            if (step.laps && !at_start)
                at_end = ready_transition(animator, each.state, each.phase, 1);
            if (layer_weight(animator, layer) > 0)
                fire_events(animator, each, at_end ? Step{1, 0} : step);
        }
        const float fade = std::min(1.0f, each.fade + each.fade_rate * dt);
        // Travel goes by the mean of the fade over the step, so that it does not depend on the step.
        const float ramp = each.fade_rate * dt > 0 ? (fade - each.fade) / (each.fade_rate * dt) : 0;
        const float weight = i == 0 ? left : left * (fade - ramp * (fade - each.fade) / 2);
        const State& state = animator.graph->states[each.state];
        if (layer == 0 && state.root_motion)
            add_travel(animator, each, step, weight);
        if (state.warp_turn && i + 1 == stack.size())
            animator.turn_share =
                share_turned(animator.graph->motion_curves[each.state], each.phase, step.phase);
        left -= weight;
        move_on(each, step, dt);
        each.just_entered = false;
    }
    for (size_t i = stack.size(); i-- > 1;)
        if (stack[i].fade == 1) {
            stack.erase(stack.begin(), stack.begin() + i);
            break;
        }
    if (at_end)
        take(animator, stack, *at_end, dt);
}

// A state with transitions of its own is left to them. Any other gives way to its layer's first state, or
// to where that would go at once, so that a dash that ends in the air shows no running.
void leave_state(Animator& animator, Stack& stack, float fade) {
    const uint32_t state = stack.back().state;
    const Layer& layer = animator.graph->layers[animator.graph->states[state].layer];
    if (state == layer.first_state ||
        std::ranges::count(layer.transitions, int32_t(state), &Transition::source))
        return;
    if (const Transition* onward = ready_transition(animator, layer.first_state, -1, 0))
        take(animator, stack, *onward, 0);
    else
        play_state(animator, layer.first_state, fade, 0);
}

// Where an arc has grown too long, all go back to the short way, and inertia hides the change.
void follow_arcs(Animator& animator, Scratch& scratch) {
    if (!find_arcs(animator, scratch))
        return;
    float duration = kArcChangeSeconds;
    for (const Arc& arc : *animator.arcs)
        if (arc.is_long() && arc.blend.kind == Blend::fade) // the fade must end on its target all the same
            for (const Playing& each : animator.layers[arc.blend.layer_index])
                if (each.serial == arc.blend.serial)
                    duration = std::min(duration, (1 - each.fade) / each.fade_rate);
    duration = std::max(duration, animator.inertia.duration - animator.inertia.elapsed);
    const Glimpse shown = now_and_soon(animator);
    animator.inertia = {};
    animator.arcs = nullptr;
    find_arcs(animator, scratch);
    animator.inertia =
        inertia_between(*animator.graph->rig, shown, now_and_soon(animator), kMoment, duration);
}

} // namespace

Animator start_animator(std::shared_ptr<const GraphData> graph, float phase) {
    Animator animator;
    animator.graph = std::move(graph);
    for (const Parameter& parameter : animator.graph->parameters)
        animator.parameters.push_back(parameter.initial);
    animator.trigger_ages.resize(animator.parameters.size());
    for (const Layer& layer : animator.graph->layers)
        enter(animator.layers.emplace_back(), layer.first_state, 0, phase, false);
    return animator;
}

void change_graph(Animator& old, std::shared_ptr<const GraphData> graph, Ints state_map, Ints parameter_map) {
    require(state_map.size() == old.graph->states.size() && parameter_map.size() == old.parameters.size(),
            "the maps must cover the graph that is playing");
    Animator next = start_animator(graph, 0);
    const auto state_remains = [&](uint32_t state) {
        return size_t(state_map[state]) < graph->states.size();
    };
    const auto remains = [&](size_t index) { return size_t(parameter_map[index]) < next.parameters.size(); };
    for (size_t i = 0; i < parameter_map.size(); ++i)
        // A value that is still the old default follows an edit of that default.
        if (remains(i) && old.parameters[i] != old.graph->parameters[i].initial) {
            assign(next, parameter_map[i], old.parameters[i]);
            next.trigger_ages[parameter_map[i]] = old.trigger_ages[i];
        }
    std::vector<Stack> kept(next.layers.size());
    for (const Stack& stack : old.layers)
        for (Playing each : stack)
            if (state_remains(each.state)) {
                each.state = state_map[each.state];
                kept[graph->states[each.state].layer].push_back(each);
            }
    for (size_t i = 0; i < kept.size(); ++i)
        if (!kept[i].empty())
            next.layers[i] = std::move(kept[i]);
    if (old.changes) {
        std::vector<Change> changes;
        for (Change each : *old.changes)
            if (state_remains(each.source) && state_remains(each.target)) {
                each.source = state_map[each.source];
                each.target = state_map[each.target];
                std::erase_if(each.values, [&](const auto& value) { return !remains(value.first); });
                for (auto& value : each.values)
                    value.first = parameter_map[value.first];
                changes.push_back(std::move(each));
            }
        next.changes = std::make_shared<const std::vector<Change>>(std::move(changes));
    }
    if (graph->rig == old.graph->rig) {
        next.inertia = old.inertia;
        next.arcs = old.arcs;
        next.secondary = old.secondary;
        next.finished = old.finished;
        next.footing = graph->planting.legs.size() == old.graph->planting.legs.size() ? old.footing : nullptr;
    }
    next.travel = old.travel;
    next.time = old.time;
    next.in_crowd = old.in_crowd;
    old = std::move(next);
}

void assign(Animator& animator, uint32_t parameter, float value) {
    require(parameter < animator.parameters.size(), "this animator has no such parameter");
    const bool is_number = animator.graph->parameters[parameter].kind == Kind::number;
    animator.parameters[parameter] = is_number ? value : float(value != 0);
    animator.trigger_ages[parameter] = 0;
}

void play_state(Animator& animator, uint32_t state, float fade, float phase) {
    require(state < animator.graph->states.size(), "this animator has no such state");
    Stack& stack = animator.layers[animator.graph->states[state].layer];
    record(animator, stack.back(), state, nullptr);
    enter(stack, state, fade, phase, false);
    if (fade == 0 && &stack == &animator.layers[0]) {
        animator.inertia = {};
        animator.footing = nullptr;
    }
}

void hold_state(Animator& animator, const Hold& hold, float dt) {
    require(hold.state < animator.graph->states.size(), "this animator has no such state");
    const State& state = animator.graph->states[hold.state];
    Stack& stack = animator.layers[state.layer];
    const bool is_current = stack.back().state == hold.state;
    if (hold.kind == Hold::Kind::leave) {
        if (is_current && !hold_on(animator, hold.state))
            leave_state(animator, stack, hold.fade);
        return;
    }
    // Of two moves that play on one layer, the first to ask has it.
    for (const Held& other : animator.held)
        if (animator.graph->states[other.state].layer == state.layer)
            return;
    const bool is_stretched = !state.loop && hold.to >= 0;
    if (!is_current || (hold.kind == Hold::Kind::enter && !state.loop))
        play_state(animator, hold.state, hold.fade, is_stretched ? hold.from : 0);
    animator.held.push_back(
        {hold.state, is_stretched ? std::max(0.0f, hold.to - stack.back().phase) / dt : -1});
}

float layer_weight(const Animator& animator, size_t index) {
    const Layer& layer = animator.graph->layers[index];
    if (layer.weight_parameter < 0)
        return layer.weight;
    return layer.weight * std::clamp(animator.parameters[layer.weight_parameter], 0.0f, 1.0f);
}

void advance(Animator& animator, float dt, Scratch& scratch) {
    animator.travel = {};
    animator.fired.clear();
    animator.finished = nullptr;
    animator.turn_share.reset();
    for (size_t layer = 0; layer < animator.layers.size(); ++layer)
        advance_layer(animator, layer, dt);
    for (size_t i = 0; i < animator.parameters.size(); ++i) {
        const Parameter& parameter = animator.graph->parameters[i];
        if (parameter.kind != Kind::trigger)
            continue;
        animator.trigger_ages[i] += dt;
        if (animator.parameters[i] == 0 || animator.trigger_ages[i] >= parameter.expires)
            assign(animator, uint32_t(i), 0);
    }
    if (animator.inertia.terms && (animator.inertia.elapsed += dt) >= animator.inertia.duration)
        animator.inertia = {};
    follow_arcs(animator, scratch);
    animator.progress = {};
    animator.base_was_held = hold_on(animator, animator.layers[0].back().state);
    animator.held.clear();
    animator.time += dt;
}

void pose_bones(const Animator& animator, Scratch& scratch) {
    const RigData& rig = *animator.graph->rig;
    blend_pose(animator, scratch);
    if (animator.finished) {
        scratch.bones = *animator.finished;
        return;
    }
    scratch.bones.resize(rig.bones());
    kernel.to_model_space(rig, scratch.pose.data(), scratch.bones.data());
    if (animator.footing)
        correct_pose(*animator.graph, *animator.footing, scratch.bones.data());
}

void plant(Animator& animator, const Stance& stance, Floats hit_points, Floats hit_normals,
           Scratch& scratch) {
    const GraphData& graph = *animator.graph;
    require(!graph.planting.legs.empty(), "this animator has no legs to plant");
    auto last = std::move(animator.footing);
    pose_bones(animator, scratch);
    Footfall footfall = footfall_of(graph, animator.layers[0], animator.parameters.data());
    // A move takes over at once, so the gait that is fading out under it has no more say in the plants.
    if (animator.base_was_held && footfall.marked > 0)
        footfall = footfall_of(graph, {Playing(animator.layers[0].back())}, animator.parameters.data());
    footfall.performing = animator.base_was_held || stance.intent.exact;
    const State& current = graph.states[animator.layers[0].back().state];
    footfall.matched = current.match_distance || current.warp_turn;
    footfall.turn_share = animator.turn_share;
    animator.footing = next_footing(std::move(last), graph.planting, footfall, scratch.bones.data(), stance,
                                    hit_points, hit_normals);
}

} // namespace cinder::anim

#include "anim/animator.h"
#include "anim/workers.h"

namespace cinder::anim {

// Animators a batch: enough that waking a thread for one is worth it.
constexpr size_t kAdvanceBatch = 256, kPoseBatch = 32;

struct SavedSystem {
    Pool<Animator> animators{1, "animator", "animators"};
};

struct System : SavedSystem {
    explicit System(uint32_t count) : workers(count) {}
    Workers workers;
};

std::shared_ptr<System> make_system(uint32_t workers) { return std::make_shared<System>(workers); }

std::vector<Tally> tally(System& system, bool with_labels) { return {system.animators.tally(with_labels)}; }

Column<Handle> add(System& system, const Graph& graph, Floats phases, bool in_crowd, const Label& label) {
    Column<Handle> handles;
    const auto shared = share(label);
    for (const float phase : phases) {
        Animator animator = start_animator(graph.data, phase);
        animator.in_crowd = in_crowd;
        handles.push(system.animators.add(std::move(animator), shared));
    }
    return handles;
}

void remove(System& system, Handles handles) {
    for (const Handle handle : handles)
        system.animators.remove(handle);
}

void set_graph(System& system, Handles handles, const Graph& graph, Ints state_map, Ints parameter_map) {
    for (const Handle handle : handles)
        change_graph(system.animators[handle], graph.data, state_map, parameter_map);
}

void set_parameter(System& system, Handles handles, uint32_t parameter, Floats values) {
    require(values.size() == handles.size(), "give one value for each animator");
    for (size_t i = 0; i < handles.size(); ++i)
        assign(system.animators[handles[i]], parameter, values[i]);
}

void play(System& system, Handles handles, uint32_t state, float fade, float phase) {
    for (const Handle handle : handles)
        play_state(system.animators[handle], state, fade, phase);
}

void seek(System& system, Handle handle, uint32_t layer, float phase) {
    Animator& animator = system.animators[handle];
    require(layer < animator.layers.size(), "this animator has no such layer");
    animator.layers[layer].back().phase = phase;
    animator.layers[layer].back().just_entered = false;
    if (layer == 0)
        animator.travel = {};
}

AnimatorState animator_state(System& system, Handle handle) {
    const Animator& animator = system.animators[handle];
    const GraphData& graph = *animator.graph;
    AnimatorState out{animator.time,
                      animator.parameters,
                      animator.layers,
                      {},
                      std::vector<float>(graph.states.size()),
                      std::vector<float>(graph.nodes.size()),
                      animator.changes ? *animator.changes : std::vector<Change>()};
    for (size_t i = 0; i < animator.layers.size(); ++i) {
        out.layer_weights.push_back(layer_weight(animator, i));
        visit_states(animator.layers[i],
                     [&](const Playing& each, float weight) { out.state_weights[each.state] += weight; });
    }
    auto record = [&](uint32_t node, float weight) { out.node_weights[node] = weight; };
    for (const State& state : graph.states)
        if (state.root >= 0)
            visit_weighted(graph, state.root, animator.parameters.data(), 1, record);
    return out;
}

std::tuple<Column<Handle>, Column<uint32_t>> update(System& system, float dt) {
    std::vector<Animator*> all;
    all.reserve(system.animators.size());
    system.animators.for_each([&](Handle, Animator& animator) { all.push_back(&animator); });
    system.workers.run(all.size(), kAdvanceBatch, [&](size_t first, size_t end) {
        for (size_t i = first; i < end; ++i)
            advance(*all[i], dt);
    });

    Column<Handle> animators;
    Column<uint32_t> events;
    system.animators.for_each([&](Handle handle, const Animator& animator) {
        if (!animator.in_crowd)
            for (const uint32_t name : animator.fired) {
                animators.push(handle);
                events.push(name);
            }
    });
    return {std::move(animators), std::move(events)};
}

Column<uint32_t> fired(System& system, Handles handles, uint32_t name) {
    Column<uint32_t> places;
    for (size_t i = 0; i < handles.size(); ++i)
        for (const uint32_t each : system.animators[handles[i]].fired)
            if (each == name)
                places.push(uint32_t(i));
    return places;
}

Column<float, 3> root_motion(System& system, Handles handles) {
    Column<float, 3> rows;
    rows.reserve(handles.size());
    for (const Handle handle : handles) {
        const Travel& travel = system.animators[handle].travel;
        rows.push(Float3{float(travel.x), float(travel.z), float(travel.yaw)});
    }
    return rows;
}

std::tuple<Column<float, 12>, Column<float>> evaluate(System& system, Handles handles) {
    struct Job {
        const Animator* animator;
        size_t first_joint, first_morph;
    };
    std::vector<Job> jobs;
    jobs.reserve(handles.size());
    size_t joints = 0, weights = 0;
    for (const Handle handle : handles) {
        const Animator& animator = system.animators[handle];
        jobs.push_back({&animator, joints, weights});
        joints += animator.graph->rig->joint_bones.size();
        weights += animator.graph->rig->morphs;
    }
    Column<float, 12> palettes;
    Column<float> morphs;
    palettes.values.resize(12 * joints);
    morphs.values.resize(weights);
    auto* const palette = reinterpret_cast<Affine*>(palettes.values.data());

    system.workers.run(jobs.size(), kPoseBatch, [&](size_t first, size_t end) {
        Scratch scratch;
        for (const Job& job : std::span(jobs).subspan(first, end - first)) {
            const RigData& rig = *job.animator->graph->rig;
            blend_pose(*job.animator, scratch);
            scratch.bones.resize(rig.bones());
            to_model_space(rig, scratch.pose.data(), scratch.bones.data());
            to_palette(rig, scratch.bones.data(), palette + job.first_joint);
            std::copy_n(scratch.pose.data() + rig.morph_start(), rig.morphs,
                        morphs.values.data() + job.first_morph);
        }
    });
    return {std::move(palettes), std::move(morphs)};
}

Sampled pose_of(System& system, Handle handle) {
    const Animator& animator = system.animators[handle];
    Scratch scratch;
    blend_pose(animator, scratch);
    return to_sampled(*animator.graph->rig, scratch.pose.data());
}

Snapshot snapshot(System& system) { return {std::make_shared<const SavedSystem>(system)}; }

void restore(System& system, const Snapshot& from) { system.animators.restore(from.saved->animators); }

std::string state_bytes(System& system) {
    std::string bytes;
    const auto append = [&](const auto& list) {
        const auto size = uint32_t(list.size());
        bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
        bytes.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof list[0]);
    };
    system.animators.for_each([&](Handle, const Animator& animator) {
        append(animator.parameters);
        append(animator.trigger_ages);
        append(animator.fired);
        append(std::span(&animator.travel, 1));
        for (const Stack& stack : animator.layers)
            append(stack);
    });
    return bytes;
}

} // namespace cinder::anim

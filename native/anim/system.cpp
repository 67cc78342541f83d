#include "anim/secondary.h"
#include "anim/sheet.h"
#include "anim/workers.h"

#include <utility>

namespace cinder::anim {

// Animators a batch: enough that waking a thread for one is worth it.
constexpr size_t kAdvanceBatch = 256, kPoseBatch = 32;

struct SavedSystem {
    Pool<Animator> animators{1, "animator", "animators"};
};

struct System : SavedSystem {
    explicit System(uint32_t count) : workers(count) {}

    // Every change to an animator goes through here, so that no pose from before it is handed out.
    Animator& to_change(Handle handle) {
        Animator& animator = animators[handle];
        if (index_of(handle) < places.size())
            places[index_of(handle)].reset();
        return animator;
    }
    std::optional<Sheet::Place> published_place(Handle handle) const {
        return index_of(handle) < places.size() ? places[index_of(handle)] : std::nullopt;
    }

    Workers workers;
    Sheet published, asked_for;
    std::vector<std::optional<Sheet::Place>> places; // in `published`, by the animator's slot
    // Likewise, for those that are posed only once their feet are planted, until anything reads `published`.
    std::vector<std::optional<Sheet::Place>> reserved;
};

const Animator& animator_of(System& system, Handle handle) { return system.animators[handle]; }
Animator& animator_to_change(System& system, Handle handle) { return system.to_change(handle); }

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
    for (const Handle handle : handles) {
        system.to_change(handle);
        system.animators.remove(handle);
    }
}

void set_graph(System& system, Handles handles, const Graph& graph, Ints state_map, Ints parameter_map) {
    for (const Handle handle : handles)
        change_graph(system.to_change(handle), graph.data, state_map, parameter_map);
}

void set_parameter(System& system, Handles handles, uint32_t parameter, Floats values) {
    require(values.size() == handles.size(), "give one value for each animator");
    for (size_t i = 0; i < handles.size(); ++i)
        assign(system.to_change(handles[i]), parameter, values[i]);
}

void set_parameters(System& system, const Records<Assignment>& assignments) {
    for (const Assignment& each : assignments)
        assign(system.to_change(each.animator), each.parameter, each.value);
}

void play(System& system, Handles handles, uint32_t state, float fade, float phase) {
    for (const Handle handle : handles)
        play_state(system.to_change(handle), state, fade, phase);
}

void set_progress(System& system, const Records<Progress>& progresses) {
    for (const Progress& each : progresses)
        if (!system.animators[each.animator].graph->motion_curves.empty())
            system.to_change(each.animator).progress = each;
}

void hold_states(System& system, const Records<Hold>& holds, float dt) {
    // Those that leave go last, so that one move fades straight into the next.
    for (const bool leaving : {false, true})
        for (const Hold& each : holds)
            if ((each.kind == Hold::Kind::leave) == leaving)
                hold_state(system.to_change(each.animator), each, dt);
}

void seek(System& system, Handle handle, uint32_t layer, float phase) {
    Animator& animator = system.to_change(handle);
    require(layer < animator.layers.size(), "this animator has no such layer");
    animator.layers[layer].back().phase = phase;
    animator.layers[layer].back().just_entered = false;
    animator.arcs = nullptr;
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

std::tuple<Column<Handle>, Column<uint32_t>> update(System& system, float dt, bool pose) {
    std::vector<std::pair<Animator*, Sheet::Place>> jobs;
    std::vector<std::optional<Sheet::Place>> places;
    jobs.reserve(system.animators.size());
    places.reserve(system.places.size());
    system.places.clear();
    system.reserved.clear();
    Sheet::Place end;
    system.animators.for_each([&](Handle handle, Animator& animator) {
        jobs.emplace_back(&animator, end);
        if (pose) {
            auto& list = animator.footing ? system.reserved : places;
            list.resize(index_of(handle));
            list.emplace_back(end);
            end = end.after(animator);
        }
    });
    if (pose)
        system.published.start(end);
    system.workers.run(jobs.size(), pose ? kPoseBatch : kAdvanceBatch, [&](size_t first, size_t last) {
        Scratch scratch;
        for (const auto& [animator, place] : std::span(jobs).subspan(first, last - first)) {
            advance(*animator, dt, scratch);
            if (pose && !animator->footing)
                system.published.pose(*animator, place, scratch);
        }
    });
    system.places = std::move(places);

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

Records<RootStatus> root_statuses(System& system, Handles handles) {
    Records<RootStatus> rows;
    for (const Handle handle : handles) {
        const Animator& animator = system.animators[handle];
        const std::vector<State>& states = animator.graph->states;
        double share = 0;
        visit_states(animator.layers[0], [&](const Playing& each, float weight) {
            share += states[each.state].root_motion ? weight : 0;
        });
        const Playing& current = animator.layers[0].back();
        const Travel& travel = animator.travel;
        rows.push_back({{float(travel.x), float(travel.z), float(travel.yaw)},
                        share,
                        current.state,
                        current.phase,
                        states[current.state].root_motion,
                        states[current.state].loop});
    }
    return rows;
}

std::tuple<SharedFloats, SharedFloats> poses(System& system, Handles handles) {
    system.reserved.clear();
    const auto start = handles.empty() ? std::nullopt : system.published_place(handles[0]);
    std::vector<Sheet::Place> places(handles.size() + 1);
    bool side_by_side = start.has_value();
    Sheet::Place next = start.value_or(Sheet::Place());
    for (size_t i = 0; i < handles.size(); ++i) {
        const Animator& animator = system.animators[handles[i]];
        side_by_side = side_by_side && system.published_place(handles[i]) == next;
        next = next.after(animator);
        places[i + 1] = places[i].after(animator);
    }
    // A small part is copied, or whoever kept one character's pose would keep the whole crowd's.
    if (side_by_side && 2 * places.back().joint >= system.published.end().joint)
        return system.published.share(*start, next);

    Sheet& sheet = system.asked_for;
    sheet.start(places.back());
    system.workers.run(handles.size(), kPoseBatch, [&](size_t first, size_t last) {
        Scratch scratch;
        for (size_t i = first; i < last; ++i) {
            const Animator& animator = system.animators[handles[i]];
            if (const auto from = system.published_place(handles[i]))
                sheet.copy(system.published, *from, from->after(animator), places[i]);
            else
                sheet.pose(animator, places[i], scratch);
        }
    });
    return sheet.share({}, sheet.end());
}

Sampled pose_of(System& system, Handle handle) {
    const Animator& animator = system.animators[handle];
    Scratch scratch;
    pose_bones(animator, scratch);
    return to_sampled(*animator.graph->rig, scratch.pose.data(), scratch.bones.data());
}

Column<float, 3> bone_places(System& system, Handles handles, Ints bones, const Records<Stance>& stances) {
    require(bones.size() == handles.size() && stances.size() == handles.size(),
            "give one bone and one stance for each animator");
    Column<float, 3> places;
    Scratch scratch;
    for (size_t i = 0; i < handles.size(); ++i) {
        Vec place{stances[i].origin[0], stances[i].origin[1], stances[i].origin[2]};
        if (bones[i] >= 0) {
            pose_bones(system.animators[handles[i]], scratch);
            require(size_t(bones[i]) < scratch.bones.size(), "this animator has no such bone");
            place = model_to_world(stances[i])(widened(scratch.bones[bones[i]]).origin);
        }
        places.push(Float3{float(place.x), float(place.y), float(place.z)});
    }
    return places;
}

static bool feels_for_ground(const Animator& animator, const Stance& stance) {
    const Planting& planting = animator.graph->planting;
    return stance.grounded && planting.follow_ground && !planting.legs.empty() && animator.footing;
}

std::tuple<Column<float, 3>, Column<uint32_t>> probes(System& system, Handles handles,
                                                      const Records<Stance>& stances) {
    require(stances.size() == handles.size(), "give one stance for each animator");
    Column<float, 3> points;
    Column<uint32_t> places;
    for (size_t i = 0; i < handles.size(); ++i) {
        const Animator& animator = system.animators[handles[i]];
        if (feels_for_ground(animator, stances[i]))
            for (const Foot& foot : animator.footing->feet)
                for (const Vec& probe : foot.ground.cast()) {
                    points.push(Float3{float(probe.x), float(probe.y), float(probe.z)});
                    places.push(uint32_t(i));
                }
    }
    return {std::move(points), std::move(places)};
}

void plant_feet(System& system, Handles handles, const Records<Stance>& stances, Floats hit_points,
                Floats hit_normals) {
    require(stances.size() == handles.size(), "give one stance for each animator");
    require(hit_points.size() == hit_normals.size(), "give one normal for each point");
    struct Job {
        Animator& animator;
        const Stance& stance;
        size_t first, count;
        std::optional<Sheet::Place> place;
    };
    const auto reserved = std::exchange(system.reserved, {});
    std::vector<Job> jobs;
    jobs.reserve(handles.size());
    size_t first = 0;
    for (size_t i = 0; i < handles.size(); ++i) {
        if (system.animators[handles[i]].graph->planting.legs.empty())
            continue;
        Animator& animator = system.to_change(handles[i]);
        const size_t count = feels_for_ground(animator, stances[i]) ? 3 * animator.footing->probes() : 0;
        require(first + count <= hit_points.size(), "give one hit for each probe");
        const size_t slot = index_of(handles[i]);
        jobs.push_back(
            {animator, stances[i], first, count, slot < reserved.size() ? reserved[slot] : std::nullopt});
        first += count;
        if (jobs.back().place) {
            system.places.resize(std::max(system.places.size(), slot + 1));
            system.places[slot] = jobs.back().place;
        }
    }
    system.workers.run(jobs.size(), kPoseBatch, [&](size_t begin, size_t end) {
        Scratch scratch;
        for (const Job& job : std::span(jobs).subspan(begin, end - begin)) {
            Animator& animator = job.animator;
            plant(animator, job.stance, hit_points.subspan(job.first, job.count),
                  hit_normals.subspan(job.first, job.count), scratch);
            if (job.place) {
                correct_pose(*animator.graph, *animator.footing, scratch.bones.data());
                system.published.put(animator, *job.place, scratch);
            }
        }
    });
}

Column<double, 3> foot_joints(System& system, Handle handle) {
    Column<double, 3> rows;
    if (const auto& footing = system.animators[handle].footing)
        for (const Foot& foot : footing->feet)
            for (const Vec& joint : measured_joints(*footing, foot))
                rows.push(std::array{joint.x, joint.y, joint.z});
    return rows;
}

Snapshot snapshot(System& system) { return {std::make_shared<const SavedSystem>(system)}; }

void restore(System& system, const Snapshot& from) {
    system.places.clear();
    system.reserved.clear();
    system.animators.restore(from.saved->animators);
}

std::string state_bytes(System& system) {
    std::string bytes;
    const auto write = [&](const void* data, size_t size) {
        bytes.append(static_cast<const char*>(data), size);
    };
    const auto append = [&](const auto& list) {
        const auto size = uint32_t(list.size());
        write(&size, sizeof size);
        write(list.data(), list.size() * sizeof list[0]);
    };
    system.animators.for_each([&](Handle, const Animator& animator) {
        if (animator.secondary)
            append_bytes(*animator.secondary, bytes);
        append(animator.parameters);
        append(animator.trigger_ages);
        append(animator.fired);
        append(std::span(&animator.travel, 1));
        for (const Stack& stack : animator.layers) {
            const auto size = uint32_t(stack.size());
            write(&size, sizeof size);
            for (const Playing& each : stack)
                write(&each, offsetof(Playing, serial));
        }
        if (animator.arcs) // the short ones follow from the rest
            for (const Arc& arc : *animator.arcs)
                if (arc.is_long())
                    write(&arc, sizeof arc);
        if (const Inertia& inertia = animator.inertia; inertia.terms) {
            append(*inertia.terms);
            append(std::array{inertia.elapsed, inertia.duration});
        }
        if (animator.footing) {
            append(std::span(&animator.footing->body, 1));
            append(animator.footing->feet);
        }
    });
    return bytes;
}

} // namespace cinder::anim

// One animator. Nothing here touches another, which is what lets them run on any thread.
#pragma once

#include "anim/arcs.h"
#include "anim/footing.h"
#include "anim/inertia.h"
#include "anim/travel.h"

namespace cinder::anim {

namespace secondary {
struct State;
}

// The states that are fading out go on playing under the newest, which is why interrupting a fade cannot pop.
using Stack = std::vector<Playing>; // oldest first

struct Held {
    uint32_t state;
    float rate; // negative: its own
};

struct Animator {
    std::shared_ptr<const GraphData> graph;
    std::vector<float> parameters;
    std::vector<float> trigger_ages; // one a parameter
    std::vector<Stack> layers;
    std::vector<Held> held;           // until the end of the next update
    Travel travel;                    // of the last update
    std::vector<uint32_t> fired;      // likewise
    bool base_was_held = false;       // likewise
    std::optional<double> turn_share; // likewise: see `share_turned`
    Progress progress;                // for the next update
    double time = 0;
    bool in_crowd = false;
    std::shared_ptr<const std::vector<Change>> changes; // shared with snapshots; a crowd keeps none
    Inertia inertia;
    std::shared_ptr<const std::vector<Arc>> arcs;        // of the last update, if it had any
    std::shared_ptr<const Footing> footing;              // once its feet have been planted
    std::shared_ptr<const secondary::State> secondary;   // while its ragdoll, gaze or springs are in motion
    std::shared_ptr<const std::vector<Affine>> finished; // the pose that those made, until the next update
};

// The buffers that one thread poses in.
struct Scratch {
    std::vector<float> pose, layer, state, leaf;
    std::vector<Affine> bones;
};

// Calls visit(playing, its weight within the stack), newest first.
template <class Visit>
void visit_states(const Stack& stack, Visit visit) {
    float left = 1;
    for (size_t i = stack.size(); i-- > 0;) {
        const float weight = i == 0 ? left : left * stack[i].fade;
        visit(stack[i], weight);
        left -= weight;
    }
}

Animator start_animator(std::shared_ptr<const GraphData>, float phase);
void change_graph(Animator&, std::shared_ptr<const GraphData>, Ints state_map, Ints parameter_map);
void assign(Animator&, uint32_t parameter, float value);
void play_state(Animator&, uint32_t state, float fade, float phase);
void hold_state(Animator&, const Hold&, float dt);
float layer_weight(const Animator&, size_t layer);
void advance(Animator&, float dt, Scratch&);
// Leaves the final pose in `scratch.bones`, in model space, with the feet where they were last planted.
void pose_bones(const Animator&, Scratch& scratch);
// Leaves the pose from before any correction in `scratch`.
void plant(Animator&, const Stance&, Floats hit_points, Floats hit_normals, Scratch& scratch);

} // namespace cinder::anim

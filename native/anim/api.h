// Animation as Python sees it. Python validates and compiles; this side checks only what memory safety needs.
#pragma once

#include "common/column.h"
#include "common/pool.h"

#include <optional>
#include <span>
#include <tuple>

namespace cinder::anim {

struct RigData;
struct ClipData;
struct GraphData;
struct System;
struct SavedSystem;

using Floats = std::span<const float>;
using Ints = std::span<const int32_t>;
using Handles = std::span<const Handle>;

// Poses come in as rows of ten floats a bone (translation, rotation, scale), then the morph weights.
// Matrices, in and out, are three rows of four.
struct Rig {
    Rig(Ints parents, Floats rest, Ints skin_sizes, Floats skin_to_mesh, Ints joint_bones,
        Floats inverse_binds);
    std::shared_ptr<const RigData> data;
};

// Whole poses on one timeline. Two keys at one time make a step. Without `curves` they are interpolated
// linearly. With them, each key has two more rows, c and d, and t (1 - t) (c + t d) is added to that line.
struct Clip {
    Clip(const Rig&, Floats times, Floats poses, Floats curves);
    std::shared_ptr<const ClipData> data;
};

struct Sampled {
    Column<float, 12> bones; // in model space
    Column<float, 12> palette;
    Column<float> morphs;
};

Sampled sample(const Rig&, const std::optional<Clip>&, float time);

// A tree's nodes are listed children after parents, siblings together and in the order of their thresholds.
struct Node {
    int32_t clip = -1; // a leaf's; otherwise this node blends its children by `parameter`
    int32_t parameter = -1;
    uint32_t first_child = 0, child_count = 0;
    float threshold = 0; // this node's place in its parent
    float ground_speed = 0;
};

struct State {
    uint32_t root = 0;
    bool loop = true;
    float speed = 1;
    int32_t match_parameter = -1; // holds the ground speed that the phase should keep up with
};

struct Event {
    uint32_t state = 0;
    float phase = 0;
};

struct Condition {
    uint32_t parameter = 0;
    float above = 0, below = 0; // true strictly between these
};

struct Transition {
    int32_t source = -1; // negative: any other state
    uint32_t target = 0;
    float duration = 0;
    float exit_phase = 0;
    std::vector<Condition> conditions;
};

struct Graph {
    Graph(const Rig&, const std::vector<Clip>&, std::vector<float> defaults, std::vector<Node>,
          std::vector<State>, std::vector<Event>, std::vector<Transition>);
    std::shared_ptr<const GraphData> data;
};

struct AnimatorState {
    uint32_t state;
    float phase;
    std::vector<float> parameters;
    std::vector<float> state_weights;
    std::vector<float> node_weights; // each within its own state
};

struct Snapshot {
    std::shared_ptr<const SavedSystem> saved;
};

std::shared_ptr<System> make_system();
std::vector<Tally> tally(System&, bool with_labels);
Handle add(System&, const Graph&, float phase, const Label&);
void remove(System&, Handle);
// The maps give each old state's and parameter's new index, or -1 for one that is gone.
void set_graph(System&, Handle, const Graph&, Ints state_map, Ints parameter_map);
void set_parameter(System&, Handles, uint32_t parameter, Floats values);
void play(System&, Handle, uint32_t state, float fade);
AnimatorState animator_state(System&, Handle);
// Returns the animator and the graph's index of each event that fired.
std::tuple<Column<Handle>, Column<uint32_t>> update(System&, float dt);
// The palettes and the morph weights of these animators, one after another.
std::tuple<Column<float, 12>, Column<float>> evaluate(System&, Handles);
Snapshot snapshot(System&);
void restore(System&, const Snapshot&);
std::string state_bytes(System&);

} // namespace cinder::anim

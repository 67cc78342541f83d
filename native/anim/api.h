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
// `travel` is empty, or each key's root motion since the first: x, z and yaw.
struct Clip {
    Clip(const Rig&, Floats times, Floats poses, Floats curves, Floats travel);
    std::shared_ptr<const ClipData> data;
};

struct Sampled {
    Column<float, 12> bones; // in model space
    Column<float, 12> palette;
    Column<float> morphs;
};

Sampled sample(const Rig&, const std::optional<Clip>&, float time);

// A tree's nodes are listed children after parents, siblings together and, on a line, in the order of their
// x.
struct Node {
    int32_t clip = -1;                          // a leaf's; otherwise this node blends its children
    int32_t parameter_x = -1, parameter_y = -1; // without y, on a line
    uint32_t first_child = 0, child_count = 0;
    float x = 0, y = 0; // this node's place in its parent
    float ground_speed = 0;
    int32_t cycle = -1; // a leaf's, if it does not simply play on its state's phase
};

struct Plant {
    uint32_t foot = 0; // its place among the legs
    float down = 0, length = 0;
    float lead = 0; // from `survey_legs`: how far ahead of its hip the ankle lands, beyond where it stands
};

// A clip that lasts `laps` of its state. Straight lines join the knots, `from` laps `to` the clip's phase.
struct Cycle {
    std::vector<float> from, to;
    uint32_t laps = 1;
    std::vector<Plant> plants;
    // From `survey_legs`: the plants as shares of the time that all its laps take; and the way that the clip
    // goes, as x and z in model space.
    std::vector<Plant> timed{};
    std::array<double, 2> way{};
    double snap = 0; // the largest of its own ankles, at 60 steps a second and in the model's units
};

struct Leg {
    uint32_t thigh = 0, knee = 0, ankle = 0, toe = 0; // with no toe, the ankle again
    double ankle_height = 0, toe_height = 0;
    std::array<double, 3>
        sole{}; // the leg's end in the ankle's bone, if that is the knee's or the thigh's too
                // From `survey_legs`: where the ankle stands in model space, and from there to the toe.
    std::array<double, 3> home{}, home_sole{};
};

struct Planting {
    std::vector<Cycle> cycles;
    std::vector<Leg> legs; // in pairs, left and then right
    bool match_rate = true, match_stride = true, lock = true, follow_ground = true, stepping = true;
    double lag = 1, lean = 1, landing = 1; // strengths
};

// What a controller is about to do, if its steering stays as it is.
struct Intent {
    std::array<double, 2> run{}, wanted{}; // its own velocity and the one that it steers for, as x and z
    double acceleration = 0;               // from one to the other
    double turn = 0, turn_rate = 0;        // what it has left to turn about +Y, and how fast it does
    bool exact = false;                    // a clip or a move sets its velocity
};

// Where a character is in the world. A model's +X lies along `across`, whose length is its scale, and its
// origin is `shift` from the character's.
struct Stance {
    double dt = 0; // zero: it has just been put here
    std::array<double, 3> origin{}, shift{};
    std::array<double, 2> across{1, 0};
    std::array<double, 3> velocity{}; // over the ground
    std::array<double, 3> carry{};    // how far the ground took it in this step
    double carry_turn = 0;
    double step_height = 0;
    bool grounded = false;
    double landing_speed = 0; // in the step in which it lands
    Intent intent;
};

enum class Kind { number, flag, trigger };

struct Parameter {
    Kind kind = Kind::number;
    float initial = 0;
    float expires = 0; // how long an unused trigger stays set
};

struct Event {
    uint32_t name = 0;
    float phase = 0;
};

struct State {
    uint32_t layer = 0;
    int32_t root = -1; // negative: it plays nothing
    bool loop = true;
    float speed = 1;
    int32_t match_parameter = -1; // holds the ground speed that the phase should keep up with
    std::vector<Event> events;    // in the order of their phases
    bool synced = false;          // it keeps in step with other such states through a transition
    bool root_motion = false;
    bool match_distance = false, warp_turn = false; // see matching.h; its root is then a clip
};

// How a character moves in the coming update, in its model's units.
struct Progress {
    Handle animator = 0;
    float dt = 0, moved = 0;
    float to_stop = 0; // from there to where it will stop or turn back; zero if it will not
};

struct Condition {
    uint32_t parameter = 0;
    float above = 0, below = 0; // true strictly between these
};

struct Transition {
    int32_t source = -1; // negative: any other state
    uint32_t target = 0;
    float duration = 0;
    float exit_phase = 0, start_phase = 0;
    std::vector<Condition> conditions;
    bool inertial = false;
};

// The first layer is the whole pose, and gives the root motion.
struct Layer {
    uint32_t first_state = 0;
    std::vector<Transition> transitions; // the first that can fire does
    bool additive = false;               // its clips hold differences
    float weight = 1;
    int32_t weight_parameter = -1;
    std::vector<float> mask; // a weight for each bone, then for each morph
};

struct Graph {
    Graph(const Rig&, const std::vector<Clip>&, std::vector<Parameter>, std::vector<Node>, std::vector<State>,
          std::vector<Layer>, Planting);
    std::shared_ptr<const GraphData> data;
};

// For each (x, y) of `samples`, the weight of each (x, y) of `points`.
Column<float> plane_weights(Floats points, Floats samples);

// Four-byte members only: it is hashed as bytes, up to `serial`.
struct Playing {
    uint32_t state;
    float phase;
    float fade;      // from 0 to 1: its weight against everything that was playing before it
    float fade_rate; // per second
    uint32_t just_entered;
    int32_t from_any; // whether an any-state transition began it
    uint32_t lap;
    uint32_t serial; // tells it from the others of its layer, whichever of those have gone
};

// A change of state, and the values that allowed it.
struct Change {
    double time;
    uint32_t source, target;
    bool played; // by a call, not by a transition
    float phase, exit_phase;
    std::vector<std::pair<uint32_t, float>> values;
};

struct AnimatorState {
    double time;
    std::vector<float> parameters;
    std::vector<std::vector<Playing>> layers; // each oldest first
    std::vector<float> layer_weights;
    std::vector<float> state_weights; // each within its own layer
    std::vector<float> node_weights;  // each within its own state
    std::vector<Change> changes;
};

struct Assignment {
    Handle animator;
    uint32_t parameter;
    float value;
};

// A state that a move plays. Through the next update no transition leaves it.
struct Hold {
    enum class Kind { enter, keep, leave };
    Handle animator;
    Kind kind;
    uint32_t state;
    float fade;
    float from,
        to; // the phases before and after that update, unless it loops; negative: it keeps its own rate
};

// An animator's root motion in the last update, and the state that its first layer is in.
struct RootStatus {
    Float3 travel; // x, z and yaw
    double share;  // of the pose, that is of states with root motion
    uint32_t state;
    float phase;
    bool drives, loops; // that state has root motion; it loops
};

struct Snapshot {
    std::shared_ptr<const SavedSystem> saved;
};

const char* kernel_name();

std::shared_ptr<System> make_system(uint32_t workers);
std::vector<Tally> tally(System&, bool with_labels);
// One animator for each phase. `update` does not list the events of those in a crowd.
Column<Handle> add(System&, const Graph&, Floats phases, bool in_crowd, const Label&);
void remove(System&, Handles);
// The maps give each old state's and parameter's new index, or -1 for one that is gone.
void set_graph(System&, Handles, const Graph&, Ints state_map, Ints parameter_map);
void set_parameter(System&, Handles, uint32_t parameter, Floats values);
void set_parameters(System&, const Records<Assignment>&);
void set_progress(System&, const Records<Progress>&);
void play(System&, Handles, uint32_t state, float fade, float phase);
void hold_states(System&, const Records<Hold>&, float dt);
void seek(System&, Handle, uint32_t layer, float phase);
AnimatorState animator_state(System&, Handle);
// Advances every animator and, with `pose`, poses it. Returns the animator and the name of each event that
// fired.
std::tuple<Column<Handle>, Column<uint32_t>> update(System&, float dt, bool pose);
// Of the last update: the place among these animators of each that fired the event, and their x, z and yaw.
Column<uint32_t> fired(System&, Handles, uint32_t name);
Column<float, 3> root_motion(System&, Handles);
Records<RootStatus> root_statuses(System&, Handles);
// The palettes and the morph weights of these animators, one after another: those that `update` published,
// unless something has changed them since.
std::tuple<SharedFloats, SharedFloats> poses(System&, Handles);
Sampled pose_of(System&, Handle);
// Where a bone of each of these animators is in the world. With a negative one, it is the character's origin.
Column<float, 3> bone_places(System&, Handles, Ints bones, const Records<Stance>&);
// After each update: cast rays straight down from these animators' probes, then plant their feet. Each probe
// comes with its animator's place among them. One that has no legs is passed over.
std::tuple<Column<float, 3>, Column<uint32_t>> probes(System&, Handles, const Records<Stance>&);
void plant_feet(System&, Handles, const Records<Stance>&, Floats hit_points, Floats hit_normals);
// Three rows a foot, less what the ground has carried: its ankle and toe, with y above the ground under them;
// and its ankle at its true height, which is NaN unless the character is on its feet and in no move.
Column<double, 3> foot_joints(System&, Handle);
Snapshot snapshot(System&);
void restore(System&, const Snapshot&);
std::string state_bytes(System&);

} // namespace cinder::anim

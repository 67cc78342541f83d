// What joins a character's actions, its controller and its animator, for many characters at once. It owns
// nothing and links neither subsystem: stepper.h carries their records to it and back, a row a character.
#pragma once

#include "anim/api.h"
#include "physics/api.h"

#include <span>

namespace cinder::sim {

using Double3 = std::array<double, 3>;
using States = Records<physics::CharacterState>;
using Courses = Records<physics::Course>;

// The actions that steering reads. They are the first columns of the table of actions; Python names the rest.
enum class Action : uint32_t { move_x, move_y, heading, jump, sprint, walk, crouch, strafe, count };

// One action of one character in one tick. It is pressed as it leaves zero, and released as it comes back.
struct ActionState {
    double value;
    uint32_t pressed, released;
};
static_assert(sizeof(ActionState) == 2 * sizeof(double), "padding would be hashed");

// A row for each character, of `Batch::columns` actions.
using ActionTable = Records<ActionState>;

struct ActionRow {
    std::span<const ActionState> cells;
    double operator[](Action action) const { return cells[size_t(action)].value; }
    bool held(Action action) const { return (*this)[action] != 0; }
};

// Where a character's actions come from, unless the game gives it some. A mirror copies the player's.
enum class Behaviour { stand, patrol, follow, mirror };

// What a graph is told of its controller, if it declares a parameter of that name.
enum class Signal {
    speed,
    right_speed,
    forward_speed,
    wanted_speed,
    vertical_speed,
    grounded,
    crouched,
    strafing,
    root_motion,
    jumped,
    air_time,
    starting,
    angle_to_turn,
};

struct SignalParameter {
    uint32_t parameter;
    Signal signal;
};

struct ActionParameter {
    uint32_t parameter, column;
    bool is_trigger;
};

struct CharacterConfig {
    Handle animator = 0;
    std::vector<SignalParameter> signals;
    std::vector<ActionParameter> actions;
    Behaviour behaviour = Behaviour::stand;
    Double3 home{}, patrol_end{};
    double walk_speed = 0, run_speed = 0, sprint_speed = 0, crouch_speed = 0;
    double height = 0, step_height = 0;
    Double3 offset{}; // of its model, which is also scaled and turned
    double scale = 1, facing = 0;
};

struct Batch {
    double tick; // seconds
    uint32_t columns;
    std::vector<CharacterConfig> characters;
};

// What the last update's root motion asks of the next tick.
struct RootMotion {
    double heading, east, south;
    double share; // of the pose that has root motion; the rest of the velocity is the stick's
    uint32_t state;
    uint32_t active;
    uint32_t faces;     // the current state has root motion, and not only one that is fading out
    uint32_t committed; // to a one-shot move, which can be neither steered nor jumped out of
};

// What a character remembers from tick to tick. It starts as zeros, and is hashed as bytes.
struct Locomotion {
    double speed, right_speed, forward_speed, air_time;
    RootMotion root_motion;
    uint64_t returning; // on the way back of a patrol
};
static_assert(sizeof(Locomotion) == 11 * sizeof(double), "padding would be hashed");

// A character that a ragdoll is in charge of. Its animator is told that it stands or crouches, at rest.
struct Ragdolled {
    uint32_t row;
    bool crouched;
};

using Given = std::pair<uint32_t, std::vector<double>>; // a row, and a value for each column

// The rows of those that are so far below their homes that they should be put back.
std::vector<uint32_t> fallen(const Batch&, const States&);
// This tick's actions. `given` has the game's values for some characters, in the order of their rows.
std::tuple<ActionTable, Records<Locomotion>>
choose_actions(const Batch&, const States&, Records<Locomotion>, ActionTable previous,
               const std::vector<Given>& given, const std::vector<double>& mirrored, Double3 leader);
Records<physics::Steering> steer(const Batch&, const States&, const Records<Locomotion>&, const ActionTable&);

// After the physics' step.
std::tuple<Records<anim::Assignment>, Records<Locomotion>> set_parameters(const Batch&, States,
                                                                          const Courses&, Records<Locomotion>,
                                                                          const ActionTable&,
                                                                          const std::vector<Ragdolled>&);
Records<anim::Progress> progresses(const Batch&, const States&, const Courses&);

// After the animators' update.
Records<Locomotion> take_root_motion(const Batch&, const States&, Records<Locomotion>, const ActionTable&,
                                     const Records<anim::RootStatus>&);
// With each, how far down to look for the ground from its probes.
std::tuple<Records<anim::Stance>, Column<float>> stances(const Batch&, const States&,
                                                         const std::vector<Ragdolled>&);
anim::Intent intent_of(const physics::Course&);
// Where each is drawn: x, y, z and its heading.
Column<double, 4> places(const States&);

template <class... Each>
size_t count_of(const Batch& batch, const Each&... records) {
    require(((records.size() == batch.characters.size()) && ...), "give one record for each character");
    return batch.characters.size();
}

inline ActionRow row_of(const Batch& batch, const ActionTable& actions, size_t row) {
    require(batch.columns >= uint32_t(Action::count) &&
                actions.size() == batch.characters.size() * batch.columns,
            "give a whole row of actions for each character");
    return {std::span(actions).subspan(row * batch.columns, batch.columns)};
}

std::array<double, 2> wanted_velocity(const CharacterConfig&, ActionRow, bool crouched);

} // namespace cinder::sim

// What joins a character's actions, its controller and its animator, for many characters at once. It owns
// nothing and links neither subsystem: Python carries their records to it and back, a row a character.
#pragma once

#include "anim/api.h"
#include "physics/api.h"

namespace cinder::sim {

using Double3 = std::array<double, 3>;
using States = Records<physics::CharacterState>;

struct Actions {
    double move_x = 0, move_y = 0, heading = 0;
    bool jump = false, sprint = false, walk = false, crouch = false, strafe = false;
    bool dodge = false, wave = false, limp = false;
};

enum class Behaviour { stand, patrol, follow, mirror };

// What a graph is told, if it declares a parameter of that name. The last three are buttons.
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
    dodge,
    wave,
    limp,
};

struct Wire {
    Signal signal;
    uint32_t parameter;
    bool is_trigger;
};

struct Role {
    Handle animator = 0;
    std::vector<Wire> wires;
    Behaviour behaviour = Behaviour::mirror;
    Double3 home{}, patrol_end{};
    double walk_speed = 0, run_speed = 0, sprint_speed = 0, crouch_speed = 0;
    double height = 0, step_height = 0;
    Double3 offset{}; // of its model, which is also scaled and turned
    double scale = 1, facing = 0;
};

struct Troupe {
    double tick; // seconds
    std::vector<Role> roles;
};

// What the last update's root motion asks of the next tick.
struct Drive {
    double heading, east, south;
    double share; // of the pose that has root motion; the rest of the velocity is the stick's
    uint32_t state;
    uint32_t active;
    uint32_t faces;     // the current state has root motion, and not only one that is fading out
    uint32_t committed; // to a one-shot move, which can be neither steered nor jumped out of
};

// What a character remembers from tick to tick. It starts as zeros, and is hashed as bytes.
struct Gait {
    double speed, right_speed, forward_speed, air_time;
    Drive drive;
    uint16_t held, pressed; // a bit for each button among the signals
    uint32_t returning;     // on the way back of a patrol
};
static_assert(sizeof(Gait) == 11 * sizeof(double), "padding would be hashed");

// Those so far below their homes that they should be put back.
std::vector<uint32_t> fallen(const Troupe&, const States&);
std::tuple<Records<Actions>, Records<Gait>> decide(const Troupe&, const States&, Records<Gait>,
                                                   const Actions& wishes, Double3 leader);
Records<physics::Steering> steer(const Troupe&, const States&, const Records<Gait>&, const Records<Actions>&);

// After the physics' step.
States as_if_still(States, bool crouched);
std::tuple<Records<anim::Assignment>, Records<Gait>> animate(const Troupe&, const States&, Records<Gait>,
                                                             const Records<Actions>&);

// After the animators' update.
Records<Gait> take_root_motion(const Troupe&, const States&, Records<Gait>, const Records<Actions>&,
                               const Records<anim::RootStatus>&);
// With each, how far down to look for the ground from its probes.
std::tuple<Records<anim::Stance>, Column<float>> stances(const Troupe&, const States&, bool aloft);
// Where each is drawn: x, y, z and its heading.
Column<double, 4> places(const States&);

bool was_pressed(const Gait&, Signal button);

template <class... Each>
size_t count_of(const Troupe& troupe, const Each&... records) {
    require(((records.size() == troupe.roles.size()) && ...), "give one record for each character");
    return troupe.roles.size();
}

std::array<double, 2> wanted_velocity(const Role&, const Actions&, bool crouched);

} // namespace cinder::sim

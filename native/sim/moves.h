// Moves: data that says when a character may do something, and what that does to its controller. All times
// here are whole ticks, so a move lasts as long on every run.
#pragma once

#include "sim/api.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cinder::sim {

enum class Trigger { press, hold, release, automatic, struck };
enum class Place : uint32_t { ground, air, wall, ledge };
enum class Ending { on_time, on_landing, on_release };
enum class Direction { stick, facing, away };
enum class Phase : uint32_t { idle, windup, active, recovery };

using MoveMask = uint64_t;     // a bit for each move of a set
constexpr uint32_t kJump = 64; // stands for the controller's own jump, among the indices of moves

struct Window {
    uint32_t start = 0, end = 0;
    MoveMask moves = 0;
    bool jump = false;
    bool follows = false; // what it lets in waits for the end
};

struct HitVolume {
    int32_t bone = -1;
    Float3 offset{};
    float radius = 0, push = 0, lift = 0;
    uint32_t stagger = 0;
    Phase phase = Phase::active;
};

// See cinder.project.Move for each.
struct Move {
    std::optional<uint32_t> column;
    Trigger trigger = Trigger::press;
    uint32_t hold_time = 0, buffer = 0;
    int32_t priority = 0;
    std::vector<Place> when;
    bool falling = false, pushing = false, alternate_walls = false;
    double min_speed = 0, max_speed = 0, reach = 0;
    MoveMask during = 0;
    uint32_t uses = 0, cooldown = 0;
    uint32_t windup = 0, duration = 0, recovery = 0;
    Ending ends = Ending::on_time;
    std::vector<Window> windows;
    bool overlay = false;
    double height = 0, distance = 0;
    Direction direction = Direction::stick;
    std::vector<double> curve;
    double momentum = 0, gravity = 1, steering = 1;
    std::optional<float> fall_speed;
    std::optional<double> speed;
    bool crouch = false, climb = false, refills = false;
    std::optional<uint32_t> state, recovery_state;
    float fade = 0;
    std::optional<HitVolume> hit;

    bool may_be_at(Place place) const { return std::ranges::count(when, place); }
};

struct Performer {
    uint32_t set; // of moves
    Handle controller, animator;
    double turn_rate; // radians a second
    uint32_t coyote_time;
    double fall_multiplier;
};

struct MoveBatch {
    MoveBatch(double tick_length, uint32_t action_columns, std::vector<std::vector<Move>> move_sets,
              std::vector<Performer> all_characters);

    double tick;
    uint32_t columns;
    std::vector<std::vector<Move>> sets; // each in the order in which its moves are tried
    std::vector<Performer> characters;
    std::vector<size_t> firsts; // where each character's move states begin, and where the last one's end
};

// What a character remembers of one of its moves. It starts as zeros. Python reads the first five by offset.
struct MoveState {
    Phase phase;
    uint32_t ticks, ticks_in_phase; // that it has run, with the present one
    uint32_t requested;             // by a command or by the rules
    uint32_t shown;                 // 1 while its state is held, and 2 for its recovery's
    uint32_t buffer_left, cooldown_left, used, held_for, queued;
    uint32_t by_request;
    Place at;
    double heading, last_speed;
    double wall_heading, wall_height; // toward the wall at which it last started, and its feet's height then
    // A climb starts after `skipped` ticks of its curve, and has got `forward` of its gap and across.
    uint32_t skipped, is_striking;
    double lift, gap, across, drop, forward;
    Handle body; // the wall or ledge; not hashed
};
static_assert(sizeof(MoveState) == 17 * 8, "padding would be hashed");

// What a character remembers for all its moves. It starts as zeros.
struct PerformerState {
    uint32_t stagger_left, was_struck;
    uint32_t wall_left; // how much longer it may push off the wall that it has left
    Float3 wall_normal;
    Float3 position, velocity; // as the last step left them
    Handle wall;               // not hashed
};
static_assert(sizeof(PerformerState) == 7 * 8, "padding would be hashed");

enum class Outcome : uint32_t { started, refused, ended, activated, recovering };

enum class Reason : uint32_t {
    none,
    // Why it did not start, with what was measured.
    wrong_place,
    ledge_too_high,
    not_falling,
    not_pushing,
    same_wall,
    too_slow,
    too_fast,
    not_during,
    no_uses,
    cooldown,
    held_too_briefly,
    busy,
    queued,
    taken,
    root_motion,
    // Why it ended.
    landed,
    let_go,
    cancelled,
    disturbed,
    // Either.
    staggered,
    limp,
};

struct MoveEvent {
    uint32_t row, move;
    Outcome outcome;
    Reason reason;
    uint32_t other; // the move that the reason names
    float value;
};

struct MoveHit {
    Handle thing;
    uint32_t row, move;
    Float3 point;
    uint32_t unused = 0;
};

using MoveStates = Records<MoveState>;
using PerformerStates = Records<PerformerState>;

// What every step needs to know of one character in one tick.
struct Situation {
    double tick;
    const Performer& performer;
    const physics::CharacterState& state;
    const physics::Surroundings& around;
    ActionRow actions;
};

struct Stick {
    double heading, tilt; // from 0 to 1
};

Stick stick_of(ActionRow);
inline double heading_along(double east, double south) { return std::atan2(-east, -south); }
inline double heading_toward(const Float3& normal) { return heading_along(-normal[0], -normal[2]); }
inline double turn_between(double from, double to) { return std::remainder(to - from, 2 * std::numbers::pi); }
inline Float3 along(double heading, double speed) {
    return {float(-std::sin(heading) * speed), 0, float(-std::cos(heading) * speed)};
}

// move_conditions.cpp

struct Verdict {
    Reason reason = Reason::none;
    double value = 0;
    uint32_t other = 0;
    Place at = Place::ground;
    bool passes() const { return reason == Reason::none; }
};

// Whether the character is where and how the move needs it. One that is running need not be falling.
Verdict judge_conditions(const Move&, const Situation&, const PerformerState&, bool is_running);
// Whether it would start further up the wall of its last use, or up one that faces much the same way.
bool climbs_same_wall(const MoveState&, const Situation&, const PerformerState&);
// Whether a running move's windows let in another, or with kJump the jump.
Verdict judge_windows(const Move& running, uint32_t running_index, uint32_t ticks, uint32_t index,
                      const Move* asking, double tick);

// move_motion.cpp

// Fixes the way that a move goes, as it starts.
void aim(const Move&, MoveState&, const Situation&, const PerformerState&);
// What the phase that it is in does to the controller in this tick.
void drive(const Move&, MoveState&, const Situation&, physics::Steering&, physics::Drive&);
// What is left of its speed as its active phase ends.
void hand_back(const Move&, const MoveState&, Float3 wanted, physics::Drive&);
// The phases of its state's clip before and after this tick, or negative ones if that keeps its own rate.
std::pair<float, float> clip_phases(const Move&, const MoveState&);

// moves.cpp

Records<physics::Probe> probes(const MoveBatch&, const States&, const MoveStates&, const ActionTable&,
                               const Records<physics::Steering>&);

struct MoveStep {
    MoveStates moves;
    PerformerStates performers;
    Records<physics::Steering> steerings;
    Records<physics::Drive> drives;
    Records<anim::Hold> holds;
    Records<MoveEvent> events;
};

// Before the physics' step: ends and starts moves, and has them steer. `limp` lists rows that can do none.
MoveStep run_moves(const MoveBatch&, const States&, MoveStates, PerformerStates, const ActionTable&,
                   const Records<Locomotion>&, Records<physics::Steering>,
                   const Records<physics::Surroundings>&, const std::vector<Ragdolled>& limp);
// After it: notes where each character is, so that the next tick can tell if something else has moved it.
PerformerStates note_motion(const MoveBatch&, const States&, PerformerStates);
std::tuple<MoveStates, PerformerStates> without_handles(MoveStates, PerformerStates);

// move_hits.cpp

// The animator, the bone and the stance of each hit volume that is striking.
std::tuple<Column<Handle>, Column<int32_t>, Records<anim::Stance>>
striking(const MoveBatch&, const MoveStates&, const Records<anim::Stance>&);
// Those volumes, given where their bones are. With them come each one's centre and radius.
std::tuple<Records<physics::Strike>, Column<float, 4>>
strikes(const MoveBatch&, const States&, const MoveStates&, std::span<const float> bone_places);
std::tuple<Records<MoveHit>, MoveStates, PerformerStates>
land_hits(const MoveBatch&, MoveStates, PerformerStates, const Records<physics::Struck>&);

} // namespace cinder::sim

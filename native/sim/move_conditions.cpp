// Whether a move may start, and if not, why.
#include "sim/moves.h"

namespace cinder::sim {
namespace {

constexpr double kLeastPush = 0.3;
constexpr double kWidestPush = 1.2; // radians from straight at the wall
constexpr double kSameWall = 1.047; // radians between walls that count as facing the same way

// The most particular of the places that the move names and the character is at.
std::optional<Place> place_of(const Move& move, const Situation& now, const PerformerState& memory,
                              bool is_running) {
    const physics::Surroundings& around = now.around;
    if (move.may_be_at(Place::ledge) && around.ledge.face.body && around.ledge.height <= move.reach + 0.002)
        return Place::ledge;
    // As at the edge of a drop, a press that comes a little late still counts.
    const bool was_at_wall = memory.wall_left && move.direction == Direction::away && !is_running;
    if (move.may_be_at(Place::wall) && (around.wall.body || was_at_wall))
        return Place::wall;
    const Place plain = around.can_push_off ? Place::ground : Place::air;
    return move.when.empty() || move.may_be_at(plain) ? std::optional(plain) : std::nullopt;
}

} // namespace

Stick stick_of(ActionRow actions) {
    const double right = actions[Action::move_x], ahead = actions[Action::move_y];
    return {actions[Action::heading] - std::atan2(right, ahead), std::min(1.0, std::hypot(right, ahead))};
}

Verdict judge_conditions(const Move& move, const Situation& now, const PerformerState& memory,
                         bool is_running) {
    const physics::Surroundings& around = now.around;
    const auto at = place_of(move, now, memory, is_running);
    if (!at)
        return move.may_be_at(Place::ledge) && around.ledge.face.body
                   ? Verdict{Reason::ledge_too_high, around.ledge.height}
                   : Verdict{Reason::wrong_place};
    const bool at_face = *at == Place::wall || *at == Place::ledge;
    const physics::Wall face = *at == Place::ledge ? around.ledge.face : around.wall;
    const bool is_grounded = now.state.ground == physics::Ground::Walkable;
    if (move.falling && !is_running && (is_grounded || around.vertical > (at_face ? face.rise_speed : 0)))
        return {Reason::not_falling};
    if (move.pushing) {
        const Stick stick = stick_of(now.actions);
        const double toward = heading_toward(face.body ? face.normal : memory.wall_normal);
        if (stick.tilt < kLeastPush ||
            (at_face && std::abs(turn_between(stick.heading, toward)) > kWidestPush))
            return {Reason::not_pushing};
    }
    const double speed = std::hypot(now.state.velocity[0] - now.state.ground_velocity[0],
                                    now.state.velocity[2] - now.state.ground_velocity[2]);
    constexpr double kRounding = 0.005; // so that a min_speed may be just the run's
    if (speed < move.min_speed - kRounding)
        return {Reason::too_slow, speed};
    if (speed > move.max_speed + kRounding)
        return {Reason::too_fast, speed};
    return {.at = *at};
}

bool climbs_same_wall(const MoveState& state, const Situation& now, const PerformerState& memory) {
    return state.used && state.at == Place::wall && now.state.position[1] > state.wall_height &&
           std::abs(turn_between(state.wall_heading, heading_toward(memory.wall_normal))) < kSameWall;
}

Verdict judge_windows(const Move& running, uint32_t running_index, uint32_t ticks, uint32_t index,
                      const Move* asking, double tick) {
    Verdict verdict{Reason::busy, -1, running_index};
    bool is_named = false;
    for (const Window& window : running.windows) {
        if (index == kJump ? !window.jump : !(window.moves >> index & 1))
            continue;
        is_named = true;
        if (ticks < window.start) {
            const double wait = (window.start - ticks) * tick;
            verdict.value = verdict.value < 0 ? wait : std::min(verdict.value, wait);
        } else if (ticks <= window.end) {
            if (!window.follows)
                return {};
            verdict.reason = Reason::queued;
        }
    }
    return !is_named && asking && asking->during >> running_index & 1 ? Verdict{} : verdict;
}

} // namespace cinder::sim

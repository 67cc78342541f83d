// What a running move does to its controller. It only ever sets velocities, so collision has the last word.
#include "sim/moves.h"

namespace cinder::sim {
namespace {

constexpr double kRiseShare = 0.7;      // of a climb's progress; in the rest it goes forward
constexpr double kCatchUp = 3;          // m/s at which a climb closes the gap to its wall
constexpr float kQuickTurn = 3;         // times the usual, so that it faces the way that it is sent
constexpr double kOntoFloor = 0.01;     // a climb ends by pressing this much further down
constexpr double kFastestTakeoff = 1e5; // m/s, more than any settings call for

// The share of the area under the curve that lies in its first `ticks`.
double progress(const Move& move, double ticks) {
    const std::vector<double>& curve = move.curve;
    const double time = std::min(1.0, ticks / std::max(move.duration, 1u));
    if (curve.size() < 2)
        return time;
    double area = 0, total = 0;
    for (size_t i = 0; i + 1 < curve.size(); ++i) {
        const double part = std::clamp(time * double(curve.size() - 1) - double(i), 0.0, 1.0);
        area += part * (curve[i] + (curve[i + 1] - curve[i]) * part / 2);
        total += (curve[i] + curve[i + 1]) / 2;
    }
    return total > 0 ? area / total : time;
}

// How far it rises from this speed: under its own gravity while it lasts, then the usual. Over a platform
// that goes down at `sinking`, the last of that rise is a fall in the world, which has a fall's gravity.
double rise_from(double speed, const Move& move, const Situation& now, double sinking) {
    const bool is_open_ended = !move.duration && move.ends != Ending::on_time;
    const double lasts = is_open_ended ? INFINITY : std::max(move.duration, 1u) * now.tick;
    double rise = 0;
    for (auto [share, left] : {std::pair(move.gravity, lasts), std::pair(1.0, double(INFINITY))})
        for (const auto& [until, more] :
             {std::pair(sinking, 1.0), std::pair(0.0, now.performer.fall_multiplier)}) {
            if (speed <= until)
                continue;
            const double pull = now.around.gravity * share * more;
            const double time = pull > 0 ? std::min(left, (speed - until) / pull) : left;
            rise += (speed - pull * time / 2) * time;
            speed -= pull * time;
            left -= time;
        }
    return rise;
}

// The speed from which it rises by just its height, over the ground or the wall that it leaves.
double takeoff_speed(const Move& move, const Situation& now, bool leaves_wall) {
    const bool is_grounded = now.state.ground == physics::Ground::Walkable;
    const double lift = is_grounded ? now.state.ground_velocity[1] : leaves_wall * now.around.wall.rise_speed;
    double low = 0, high = move.height > 0 ? kFastestTakeoff : 0;
    while (high - low > 1e-9) {
        const double speed = (low + high) / 2;
        (rise_from(speed, move, now, std::max(-lift, 0.0)) < move.height ? low : high) = speed;
    }
    return high;
}

void face(physics::Steering& steering, physics::Drive& drive, double heading) {
    steering.has_facing = true;
    steering.facing = float(std::remainder(heading, 2 * std::numbers::pi));
    drive.control = kQuickTurn;
}

void go(physics::Steering& steering, double heading, double speed) {
    steering.velocity = along(heading, speed);
    steering.exact = true;
}

void hold_still(const Situation& now, physics::Steering& steering, physics::Drive& drive) {
    steering.velocity = {};
    steering.exact = now.state.ground != physics::Ground::Walkable;
    drive.vertical = drive.gravity = 0;
}

void climb(const Move& move, MoveState& state, const Situation& now, physics::Steering& steering,
           physics::Drive& drive) {
    const bool is_active = state.phase == Phase::active;
    const double ticks = state.skipped + (is_active ? state.ticks_in_phase : 0);
    const double first = progress(move, state.skipped), after = progress(move, ticks);
    const double before = is_active ? progress(move, ticks - 1) : after;
    const auto risen = [&](double share) {
        return state.lift * std::min(1.0, (share - first) / std::max(kRiseShare - first, 1e-6));
    };
    const auto across = [&](double share) {
        return state.across * std::max(0.0, share - kRiseShare) / (1 - kRiseShare);
    };
    // A wall that leans back holds it off for a time, so it goes by how far it has really got.
    const Float3 ahead = along(state.heading, 1), travel = now.around.travel;
    if (state.ticks > 1)
        state.forward += (travel[0] * ahead[0] + travel[2] * ahead[2]) * now.tick;
    const double planned = (across(after) - across(before)) / now.tick;
    const double behind = (state.gap + across(after) - state.forward) / now.tick;
    state.last_speed = planned;
    go(steering, state.heading, std::clamp(behind, 0.0, planned + kCatchUp));
    const double settle = is_active && ticks >= move.duration ? state.drop + kOntoFloor : 0;
    drive.vertical = float((risen(after) - risen(before) - settle) / now.tick);
    drive.gravity = 0;
    drive.fall_speed = INFINITY;
}

void travel(const Move& move, MoveState& state, const Situation& now, physics::Steering& steering,
            physics::Drive& drive) {
    if (const Stick stick = stick_of(now.actions); stick.tilt > 0 && state.ticks_in_phase > 1) {
        const double most = move.steering * now.performer.turn_rate * now.tick;
        state.heading += std::clamp(turn_between(state.heading, stick.heading), -most, most);
    }
    const double share = progress(move, state.ticks_in_phase) - progress(move, state.ticks_in_phase - 1);
    state.last_speed = move.distance * share / now.tick;
    go(steering, state.heading, state.last_speed);
    face(steering, drive, state.heading);
}

} // namespace

void aim(const Move& move, MoveState& state, const Situation& now, const PerformerState& memory) {
    const Stick stick = stick_of(now.actions);
    const physics::Ledge& ledge = now.around.ledge;
    const Float3 normal = state.at == Place::ledge ? ledge.face.normal : memory.wall_normal;
    state.body = state.at == Place::ledge ? ledge.face.body : state.at == Place::wall ? memory.wall : 0;
    state.heading = move.direction == Direction::stick && stick.tilt > 0 ? stick.heading : now.state.heading;
    state.last_speed = state.forward = state.skipped = 0;
    if (state.at == Place::wall) {
        state.wall_heading = heading_toward(normal);
        state.wall_height = now.state.position[1];
    }
    if (move.direction == Direction::away)
        state.heading = heading_along(normal[0], normal[2]);
    else if (state.body && !move.distance)
        state.heading = heading_toward(normal);
    if (!move.climb)
        return;
    // A lower ledge joins the same climb part of the way up, so that the clip's hands still meet it.
    const double joins_at = kRiseShare * (1 - ledge.height / move.reach);
    while (state.skipped + 1 < move.duration && progress(move, state.skipped + 1) <= joins_at)
        ++state.skipped;
    state.lift = ledge.lift;
    state.gap = ledge.gap;
    state.across = ledge.across;
    state.drop = ledge.drop;
}

void drive(const Move& move, MoveState& state, const Situation& now, physics::Steering& steering,
           physics::Drive& drive) {
    steering.crouch |= move.crouch;
    if (const Stick stick = stick_of(now.actions); move.speed && !steering.exact)
        steering.velocity = along(stick.heading, stick.tilt * *move.speed);
    if (move.overlay) {
        drive.control *= float(move.steering);
        return;
    }
    if (state.phase == Phase::recovery) {
        if (!steering.exact) // a clip's root motion plays on
            steering.velocity = {};
        return;
    }

    const bool sets_off = state.phase == Phase::active && state.ticks_in_phase == 1;
    const bool leaves = move.direction == Direction::away && state.phase == Phase::active;
    if (state.body && (!leaves || sets_off)) {
        drive.carrier = state.body;
        state.heading += now.around.carrier_spin * now.tick;
    }
    if (move.climb) {
        climb(move, state, now, steering, drive);
        return face(steering, drive, state.heading);
    }
    if (state.phase == Phase::windup) {
        hold_still(now, steering, drive);
        if (state.body || move.distance)
            face(steering, drive, state.heading);
        return;
    }

    drive.gravity = float(move.gravity);
    drive.fall_speed = move.fall_speed;
    drive.control *= float(move.steering);
    if (sets_off && (move.height > 0 || move.gravity == 0))
        drive.vertical = float(takeoff_speed(move, now, leaves));
    if (move.distance) {
        travel(move, state, now, steering, drive);
    } else if (state.body) {
        if (state.at == Place::wall && now.around.wall.body && !leaves) {
            state.body = now.around.wall.body;
            state.heading = heading_toward(now.around.wall.normal);
        }
        steering.has_facing = true;
        steering.facing = float(std::remainder(state.heading, 2 * std::numbers::pi));
    }
}

void hand_back(const Move& move, const MoveState& state, Float3 wanted, physics::Drive& drive) {
    if (!move.distance && !move.climb)
        return;
    const double heading = state.heading + (state.last_speed < 0 ? std::numbers::pi : 0);
    const double speed = std::abs(state.last_speed);
    const Float3 way = along(heading, 1);
    const double asked = wanted[0] * way[0] + wanted[2] * way[2];
    drive.run = along(heading, std::clamp(asked, move.momentum * speed, speed));
}

std::pair<float, float> clip_phases(const Move& move, const MoveState& state) {
    const auto span = [](double ticks, double of) {
        return std::pair(float((ticks - 1) / of), float(ticks / of));
    };
    const bool recovers = state.phase == Phase::recovery;
    if (recovers && move.recovery_state)
        return span(state.ticks_in_phase, std::max(move.recovery, 1u));
    if (move.climb) {
        const double ticks = recovers
                                 ? move.duration + 1
                                 : state.skipped + (state.phase == Phase::active ? state.ticks_in_phase : 0);
        return {float(progress(move, ticks - (state.phase != Phase::windup))), float(progress(move, ticks))};
    }
    if (!move.duration)
        return {-1, -1};
    const uint32_t before = state.phase == Phase::windup ? 0 : move.windup + (recovers ? move.duration : 0);
    const uint32_t whole = move.windup + move.duration + (move.recovery_state ? 0 : move.recovery);
    return span(std::min(before + state.ticks_in_phase, whole), whole);
}

} // namespace cinder::sim

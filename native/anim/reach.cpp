// Brings the hips within reach of the feet, and bends the legs to them.
#include "anim/planter.h"

namespace cinder::anim {
namespace {

constexpr double kHipsRate = 4;                          // a second
constexpr double kHardestSink = 70;                      // metres a second, each second
constexpr double kFastestSink = 4;                       // legs a second
constexpr double kNearGround = 0.2, kDeepestBend = 0.45; // as shares of the leg
constexpr double kKneeTwist = 0.7;                       // the share of a foot's twist that the knee follows

double reach_of(const Planter& planter, size_t index, double distance) {
    const Spans& spans = planter.legs[index].spans;
    if (const Leg& leg = planter.planting.legs[index]; leg.thigh == leg.knee)
        return spans.full();
    return allowed_reach(spans, distance, planter.planting.lock ? planter.walking : 0);
}

// Sets a foot on its ground. One that trails out of reach goes up on its toes before the hips come down.
void aim_foot(Planter& planter, size_t index) {
    Working& leg = planter.legs[index];
    const Foot& foot = planter.footing.feet[index];
    const Limb& pose = leg.pose;
    const double height = pose.toe.y - planter.base + foot.step.clearance - leg.lowest;
    leg.tilt = foot.ground.normal.y == 1 ? leg.twist : rotor_between(kUp, foot.ground.normal, 1) * leg.twist;
    leg.toe = foot.step.toe + kUp * (foot.ground.point.y + height / foot.ground.normal.y);
    const Vec sole = leg.tilt(pose.ankle - pose.toe);
    leg.ankle = leg.toe + sole;
    leg.carried = {planter.carriage(pose.hip), planter.carriage(pose.knee), planter.carriage(pose.ankle), {}};

    const Vec to_hip = leg.carried.hip - leg.ankle;
    const double distance = length(to_hip);
    leg.reach = reach_of(planter, index, distance);
    leg.heel = {};
    if (distance <= leg.reach)
        return;
    const double behind = saturated(-dot(to_hip, unit(flat(sole))) / std::max(0.25 * leg.full, 1e-9));
    const double lift =
        soften(distance - leg.reach, 0.2 * length(sole), 0.5 * length(sole)) * behind * planter.walking;
    if (lift > 1e-9) {
        leg.heel = rotor_between(sole, sole + to_hip * (lift / distance));
        leg.ankle = leg.toe + leg.heel(sole);
        leg.reach = reach_of(planter, index, length(leg.carried.hip - leg.ankle));
    }
}

// They come down as fast as the legs need, short of a jolt, and go back up gently.
void lower_hips(Planter& planter) {
    Body& body = planter.body;
    const double dt = planter.dt, last = body.drop,
                 hardest = kHardestSink * std::sqrt(std::max(planter.size, 1.0));
    const double fastest = std::max(body.sinking, 0.0) + hardest * dt;
    body.drop -= body.drop * ease(kHipsRate, dt);
    for (size_t i = 0; i < planter.legs.size(); ++i) {
        const Working& leg = planter.legs[i];
        const Foot& foot = planter.footing.feet[i];
        const Vec span = leg.carried.hip - leg.ankle;
        // A foot that has left the ground behind just falls short.
        if (!foot.step.locked && (dot(span, planter.velocity) > 0 || length(flat(span)) > 0.75 * leg.full))
            continue;
        const double height = std::sqrt(std::max(leg.reach * leg.reach - dot(flat(span), flat(span)), 0.0));
        const double near =
            smooth(saturated(1 - foot.step.clearance / std::max(kNearGround * leg.full, 1e-9)));
        // Only lower ground is worth a deep bend. A foot that a sharp turn leaves behind has to step.
        const double level = planter.base + leg.carried.hip.y - leg.pose.hip.y;
        const double most =
            std::clamp(level - foot.ground.point.y, 0.0, kDeepestBend * leg.full) + kLunge * leg.full;
        body.drop = std::max(body.drop, soften(span.y - height, 0.8 * most, most) * near * body.grip);
    }
    // Nor do they stop dead.
    const double slowest = body.sinking - 1.5 * hardest * dt;
    body.drop = std::min(std::max(body.drop, last + slowest * dt),
                         last + std::min(fastest, kFastestSink * std::max(planter.size, 1.0)) * dt);
    body.sinking = (body.drop - last) / dt;
}

// A foot that is out of reach is lifted rather than dragged, unless its leg is nearly level.
Vec within_reach(Vec span, double reach) {
    if (dot(span, span) <= reach * reach)
        return span;
    const Vec dragged = flat(limited(span, reach));
    const double upright = smooth(saturated((0.92 - length(flat(span)) / reach) / 0.25));
    const Vec across = dragged + (flat(span) - dragged) * upright;
    return across +
           kUp * std::copysign(std::sqrt(std::max(reach * reach - dot(across, across), 0.0)), span.y);
}

// Changes a change of motion as little as it must to have `needed` of it along a direction.
Vec with_at_least(Vec change, Vec way, double needed, double snap) {
    needed = std::min(needed, 0.95 * snap);
    const double has = dot(change, way);
    return needed <= has
               ? change
               : limited(change - way * has, std::sqrt(std::max(snap * snap - needed * needed, 0.0))) +
                     way * needed;
}

// Takes the ankle to its goal, or as near as it gets without a snap. It slows in time to stay within the
// leg's reach, and above all to stop short of the floor.
void move_ankle(Foot& foot, Vec goal, Vec hip, double reach, double height, double snap) {
    Follower& ankle = foot.ankle;
    const auto approach = [&](double room) {
        return std::copysign(closing(std::abs(room), 0.6 * snap), room);
    };
    Vec change = ankle.pursuit(goal, snap) - ankle.motion;
    if (const Vec miss = ankle.goal - ankle.place;
        dot(change, change) > snap * snap || dot(miss, miss) > 1e-12) {
        change = limited(change, snap);
        const Vec coasting = hip - ankle.place - ankle.motion;
        const double before = length(foot.hip - ankle.place);
        change =
            with_at_least(change, unit(coasting), length(coasting) - before - approach(reach - before), snap);
    }
    const Ground& ground = foot.ground;
    const double room = ground.above(ankle.place) - std::min(height, ground.above(goal));
    // The ground has already made this step's own motion.
    const double rising = std::max(ground.motion, 0.0) * ground.normal.y;
    const double needed = rising - approach(room + rising) - dot(ankle.motion, ground.normal);
    ankle.move(goal, with_at_least(change, ground.normal, needed, snap));
    foot.hip = hip;
}

// Turns a foot about its ankle, to make up at the toe for what the ankle has missed its goal by.
Rotor keep_toe(const Working& leg, const Foot& foot, double toe_height) {
    const Vec sole = leg.toe - leg.ankle, miss = foot.ankle.goal - foot.ankle.place;
    if (dot(miss, miss) < 1e-12)
        return {};
    const double sunk = std::min(toe_height + foot.step.least, foot.ground.above(leg.toe)) -
                        foot.ground.above(leg.toe - miss);
    const Vec wanted = foot.step.locked ? miss : foot.ground.normal * std::max(1.3 * sunk, 0.0);
    return rotor_between(sole, sole + limited(wanted, (foot.step.locked ? 0.4 : 0.8) * length(sole)));
}

} // namespace

void Planter::reach_feet() {
    for (size_t i = 0; i < legs.size(); ++i)
        aim_foot(*this, i);
    lower_hips(*this);

    // Where an ankle cannot keep up with its hip, the body waits for it.
    Vec shift = kUp * -body.drop, pull;
    for (size_t i = 0; i < legs.size(); ++i) {
        const Working& leg = legs[i];
        Foot& foot = footing.feet[i];
        const Vec hip = leg.carried.hip + shift, span = leg.ankle - hip;
        const Vec goal = hip + within_reach(span, std::max(leg.reach, reach_of(*this, i, length(span))));
        if (!foot.step.locked && planting.lock) {
            const Vec dragged = flat(goal - leg.ankle);
            foot.step.place = foot.step.place + dragged;
            foot.step.toe = foot.step.toe + dragged;
            foot.step.motion = foot.step.motion + dragged * 0.5;
        }
        if (body.age == 0)
            foot.ankle = {goal, goal, {}}, foot.hip = hip;
        move_ankle(foot, goal, hip, leg.spans.longest(), planting.legs[i].ankle_height + foot.step.least,
                   snap);
        const Vec out = foot.ankle.place - hip - pull;
        pull = pull + out - limited(out, leg.spans.longest());
    }
    pull = limited(pull, 0.4 * snap);
    shift = shift + pull;
    body.drop -= pull.y;
    body.lag.value = body.lag.value + flat(pull);

    // The model only ever turns about +Y, so a turn in the world is the same one about an axis in the model.
    const Transform to_model = upright.inverse();
    std::vector<Affine>& corrections = footing.corrections;
    corrections.clear();
    const auto correct = [&](const Rotor& turn, Vec in_model, Vec to) {
        const Rotor whole = turn * lagging, own{to_model.turn(whole.v) * upright.y.y, whole.w};
        corrections.push_back(narrowed(own.taking(in_model, to_model(to))));
    };
    correct(leaning, legs[0].model.hip, legs[0].carried.hip + shift);
    const Vec front = unit(cross(legs[0].pose.hip - legs[1].pose.hip, kUp));
    for (size_t i = 0; i < legs.size(); ++i) {
        const Working& leg = legs[i];
        Foot& foot = footing.feet[i];
        const Vec hip = leg.carried.hip + shift, ankle = foot.ankle.place;
        const Bend bend =
            planting.legs[i].thigh == planting.legs[i].knee
                ? swing_peg(leg.carried, hip, ankle)
                : bend_limb(leg.carried, leg.spans, hip, ankle, front, kKneeTwist * foot.step.twist);
        const Rotor whole_foot = keep_toe(leg, foot, planting.legs[i].toe_height) * leg.heel * leg.tilt;
        const Vec toe = ankle + whole_foot(leg.pose.toe - leg.pose.ankle);
        foot.toe_motion = body.age > 0 ? toe - foot.toe : Vec{};
        foot.toe = toe;
        correct(bend.thigh * leaning, leg.model.hip, bend.top);
        correct(bend.shin * leaning, leg.model.ankle, ankle);
        correct(whole_foot, leg.model.ankle, ankle);
        correct(leg.tilt, leg.model.toe, toe);
    }
}

} // namespace cinder::anim

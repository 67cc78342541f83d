#include "anim/planter.h"

#include <limits>

namespace cinder::anim {
namespace {

constexpr double kGripTime = 0.1;                            // seconds
constexpr double kWaryDistance = 1.5, kIdleForgetting = 0.1; // metres, and metres a second
// In metres. A change of place that its velocity does not explain is a teleport.
constexpr double kShove = 0.4, kTeleport = 3, kLargest = 1e12;
constexpr double kSnapAStride = 6;   // times the stride, over the square of the steps that it is swung in
constexpr double kSnapMemory = 4;    // seconds
constexpr double kBrakingRoom = 0.4; // as a share of the leg

Vec vec(const std::array<double, 3>& v) { return {v[0], v[1], v[2]}; }

bool goes_on_from(const Footing& last, const Stance& stance) {
    const Vec moved = vec(stance.origin) - last.body.origin - vec(stance.carry);
    return stance.dt > 0 && last.body.age > 0 && std::abs(moved.y) < kTeleport &&
           length(flat(moved - vec(stance.velocity) * stance.dt)) < kShove;
}

// Moves all that it remembers along with the ground.
void ride(Footing& footing, const Stance& stance) {
    Body& body = footing.body;
    const Vec pivot = body.origin, origin = vec(stance.origin);
    Vec carry = vec(stance.carry);
    if (length(flat(carry)) > 0) // the ground's velocity is a tangent, and would lead off a turntable
        carry = flat(origin - pivot - vec(stance.velocity) * stance.dt) + kUp * carry.y;
    if (dot(carry, carry) > 0) {
        const Transform turn = rotor_about(kUp, stance.carry_turn).taking(pivot, pivot + carry);
        for (Foot& foot : footing.feet) {
            for (Vec* place : {&foot.step.place, &foot.step.posed, &foot.step.toe})
                *place = flat(turn(*place));
            for (Vec* point : {&foot.ground.point, &foot.hip, &foot.toe, &foot.ankle.goal, &foot.ankle.place})
                *point = turn(*point);
        }
        body.hips.goal = turn(body.hips.goal);
        body.hips.place = turn(body.hips.place);
        body.facing = turn.turn(body.facing);
        body.origin = pivot + carry;
        body.carried = body.carried + carry;
    }
    if (!stance.grounded)
        for (Foot& foot : footing.feet)
            foot.ground.point.y += origin.y - body.origin.y;
}

void take_stock(Planter& planter) {
    Body& body = planter.body;
    const double dt = planter.dt, speed = length(planter.velocity);
    body.aloft = !planter.stance.grounded;
    body.grip = saturated(body.grip + (planter.stance.grounded ? dt : -dt) / kGripTime);
    body.free = planter.footfall.performing ? 0 : saturated(body.free + dt / kGripTime);
    body.walking = std::min(body.walking + dt / kGripTime, saturated(planter.footfall.marked / kWalking));
    body.rested = speed > 0.05 ? 0 : std::min(body.rested + dt, 1.0);
    if (speed > 0.05)
        body.way = planter.velocity * (1 / speed);
    // It forgets uneven ground as it leaves that behind, and not while it stands on it.
    const double forgotten = (speed + kIdleForgetting) * dt / kWaryDistance;
    body.wary = std::max(body.wary - forgotten, 0.0);
    body.rough = body.wary > 0 ? body.rough * (1 - ease(2 * speed / kWaryDistance, dt)) : 0;
    planter.walking = body.walking * body.grip;
}

// More snap is allowed only for a gait whose steady stride has it too: that of a giant's clip, or one so
// quick that a foot could not otherwise get from one plant to the next, or stop within its reach.
double allowed_snap(const Planter& planter) {
    const Footfall& footfall = planter.footfall;
    const double dt = planter.dt, size = std::min(planter.size, std::sqrt(1.7 * planter.size));
    double own = std::min(0.8 * footfall.snap * planter.to_world.y.y, kSnap * size);
    if (const Footfall::Timing& foot = footfall.feet[0]; foot.swing > 0) {
        const double moments = std::max(60 * foot.swing, 4.0);
        own = std::max(own, kSnapAStride * footfall.speed * (foot.swing + 2 * foot.half) /
                                (moments * moments) * footfall.marked);
    }
    const double stride = footfall.speed / 60;
    own = std::max(own, stride * stride / (kBrakingRoom * planter.size));
    Body& body = planter.body;
    body.snap = std::max(body.snap * (1 - ease(1 / kSnapMemory, dt)), own);
    const bool is_limited = planter.plans && body.age > 1 && body.grip == 1 && body.free == 1;
    return is_limited ? std::max(kSnap, body.snap) * (3600 * dt * dt) : kUnlimited;
}

// Whatever else goes wrong comes to the joints or to the probes.
bool is_sound(const Foot& foot) {
    double sum = dot(foot.ankle.place, foot.ankle.place) + dot(foot.toe, foot.toe) + dot(foot.hip, foot.hip);
    for (const Vec& probe : foot.ground.cast())
        sum += dot(probe, probe);
    return sum < kLargest * kLargest;
}

} // namespace

size_t Footing::probes() const {
    size_t count = 0;
    for (const Foot& foot : feet)
        count += foot.ground.cast().size();
    return count;
}

Transform model_to_world(const Stance& stance) {
    const Vec across{stance.across[0], 0, stance.across[1]};
    const Transform turn{across, kUp * length(across), cross(across, kUp), {}};
    return turn.taking({}, vec(stance.origin) + vec(stance.shift));
}

std::shared_ptr<const Footing> next_footing(std::shared_ptr<const Footing> last, const Planting& planting,
                                            const Footfall& footfall, const Affine* bones,
                                            const Stance& stance, Floats hit_points, Floats hit_normals) {
    const size_t count = planting.legs.size();
    const Vec origin = vec(stance.origin), velocity = flat(vec(stance.velocity));
    std::shared_ptr<Footing> footing;
    if (last && goes_on_from(*last, stance)) {
        // It is copied only if a snapshot holds it.
        footing = last.use_count() == 1 ? std::const_pointer_cast<Footing>(std::move(last))
                                        : std::make_shared<Footing>(*last);
        ride(*footing, stance);
    } else {
        footing = std::make_shared<Footing>();
        footing->feet.resize(count);
        for (Foot& foot : footing->feet)
            foot.ground.point = origin;
        footing->body.grip = stance.grounded;
        footing->body.free = 1;
        hit_points = {};
    }

    thread_local std::vector<Working> legs;
    legs.resize(count);
    const bool plans = planting.lock && planting.stepping;
    const Intent steady{.run = stance.intent.run, .wanted = stance.intent.run};
    Planter planter{*footing,
                    footing->body,
                    planting,
                    footfall,
                    stance,
                    legs,
                    std::max(stance.dt, 1e-6),
                    origin.y,
                    velocity,
                    Forecast(velocity, plans ? stance.intent : steady),
                    plans};
    take_stock(planter);
    planter.lag_behind(bones);
    planter.snap = allowed_snap(planter);
    planter.plan_steps();
    for (size_t i = 0, first = 0; i < count; ++i) {
        const size_t size = 3 * footing->feet[i].ground.cast().size();
        const auto own = [&](Floats hits) {
            return first + size <= hit_points.size() ? hits.subspan(first, size) : Floats();
        };
        planter.follow_ground(i, own(hit_points), own(hit_normals));
        first += size;
    }
    planter.carry_body();
    planter.reach_feet();
    for (size_t i = 0; i < count; ++i)
        planter.aim_probes(i);
    footing->body.turn_to_probe = !footing->body.turn_to_probe;
    footing->body.age = std::min(footing->body.age + 1, 3.0);

    // A pose that overflows must reach neither the physics, as a probe, nor the ticks to come.
    if (!std::ranges::all_of(footing->feet, is_sound))
        *footing = {{}, std::vector<Foot>(count), {}};
    return footing;
}

void correct_pose(const GraphData& graph, const Footing& footing, Affine* bones) {
    for (size_t bone = 0; !footing.corrections.empty() && bone < graph.leg_parts.size(); ++bone) {
        const Affine by = footing.corrections[graph.leg_parts[bone]], was = bones[bone];
        Affine now;
        for (size_t row = 0; row < 3; ++row)
            for (size_t column = 0; column < 4; ++column)
                now.m[row][column] = by.m[row][0] * was.m[0][column] + by.m[row][1] * was.m[1][column] +
                                     by.m[row][2] * was.m[2][column] + by.m[row][3] * float(column == 3);
        bones[bone] = now;
    }
}

std::array<Vec, 3> measured_joints(const Footing& footing, const Foot& foot) {
    const Body& body = footing.body;
    const auto measured = [&](Vec joint) {
        const double height = foot.ground.above(joint);
        return flat(joint - body.carried) + kUp * (body.aloft ? height + 1 : height);
    };
    const double none = std::numeric_limits<double>::quiet_NaN();
    const bool steps = body.age > 1 && body.grip == 1 && body.free == 1;
    return {measured(foot.ankle.place), measured(foot.toe),
            steps ? foot.ankle.place - body.carried : Vec{none, none, none}};
}

} // namespace cinder::anim

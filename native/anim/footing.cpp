#include "anim/footing.h"

#include <bit>

namespace cinder::anim {
namespace {

using Foot = Footing::Foot;

// A foot is locked whenever it is lower than this, which is more than the centimetre that counts as down.
constexpr double kClearance = 0.015, kSwingClearance = 0.03;
// In seconds.
constexpr double kSettling = 0.04, kRising = 0.06, kShortestHalfPlant = 0.04, kStepTime = 0.26,
                 kGripTime = 0.1;
constexpr double kLookAhead = 0.12;
// A second.
constexpr double kReleaseRate = 22, kGroundRate = 28, kTiltRate = 18, kHipsRate = 4;
// In metres a second.
constexpr double kFastestDescent = 1.2, kStandingSpeed = 0.35;
constexpr double kHardestSink = 70; // metres a second, each second
// As shares of the straight leg.
constexpr double kHighestSettling = 0.08, kLunge = 0.13;
constexpr double kLeash = 0.45, kOutOfPlace = 0.06, kStepHeight = 0.06, kDeepestDrop = 0.5, kNearGround = 0.2;
constexpr double kWalking = 0.06; // the share of marked clips from which their plants decide
constexpr double kFlattest = 0.6, kTeleport = 3, kLargest = 1e12;

double saturated(double value) { return std::clamp(value, 0.0, 1.0); }
double smooth(double t) { return t * t * (3 - 2 * t); }
double ease(double rate, double dt) { return rate * dt / (1 + rate * dt); }
Vec vec(const std::array<double, 3>& v) { return {v[0], v[1], v[2]}; }

// The height, at another place, of the plane through a point.
double height_at(Vec place, Vec point, Vec normal) {
    return point.y - dot(flat(place - point), normal) / normal.y;
}

// Where a foot is wanted, before the leg has had its say.
struct Aim {
    Vec ankle, toe;
    Transform tilt, heel;
    double clearance = 0, reach = 0;
};

class Planter {
public:
    Planter(Footing& footing, const Planting& planting, const Footfall& footfall, const Stance& stance)
        : footing_(footing), planting_(planting), footfall_(footfall), stance_(stance), dt_(stance.dt),
          base_(stance.origin[1]), velocity_(flat(vec(stance.velocity))) {}

    void ride() {
        const Vec pivot = footing_.origin;
        Vec carry = vec(stance_.carry);
        if (length(flat(carry)) > 0) // the ground's velocity is a tangent, and would lead off a turntable
            carry = flat(vec(stance_.origin) - pivot) - velocity_ * dt_ + kUp * carry.y;
        const Transform turn =
            turn_between({0, 0, 1}, {stance_.carry_turn, 0, 1}).taking(pivot, pivot + carry);
        for (Foot& foot : footing_.feet) {
            foot.anchor = flat(turn(foot.anchor));
            foot.ground = turn(foot.ground);
            if (!stance_.grounded)
                foot.ground.y += base_ - pivot.y - carry.y;
        }
        footing_.carried = footing_.carried + flat(carry);
        footing_.origin = vec(stance_.origin);
        footing_.grip = saturated(footing_.grip + (stance_.grounded ? dt_ : -dt_) / kGripTime);
        if (length(velocity_) > 0.05)
            footing_.way = unit(velocity_);
        footing_.walking =
            std::min(footing_.walking + dt_ / kGripTime, saturated(footfall_.marked / kWalking));
        walking_ = footing_.walking * footing_.grip;
    }

    Aim aim(size_t index, const Limb& pose, Floats points, Floats normals) {
        Foot& foot = footing_.feet[index];
        const Leg& leg = planting_.legs[index];
        const double heights[2] = {pose.ankle.y - leg.ankle_height - base_,
                                   pose.toe.y - leg.toe_height - base_};
        const double posed = std::min(heights[0], heights[1]);

        const double stretch = (footfall_.stride - 1) * footing_.grip;
        const Vec free = flat(pose.toe) + footing_.way * (dot(pose.toe - pose.hip, footing_.way) * stretch);
        double clearance = posed > 0 ? posed * (1 + std::min(stretch, 0.0)) : posed;

        bool down = false;
        if (planting_.lock) {
            const double half = std::max(footfall_.half[index], kShortestHalfPlant);
            const double gap = footfall_.gap[index] - (half - footfall_.half[index]);
            const double unsettled =
                posed - std::min(heights[0] - foot.settled[0], heights[1] - foot.settled[1]);
            clearance = std::max(clearance, clearance * (1 - footing_.grip));
            clearance += (shaped(clearance, gap, half, unsettled) - clearance) * walking_;
            const bool stands =
                clearance < kClearance + 0.01 * foot.locked && length(velocity_) < kStandingSpeed;
            down = stance_.grounded &&
                   (footfall_.marked > kWalking ? gap < 0 || clearance < 0.8 * kClearance : stands);
        }
        note_heights(foot, down, {heights[0] - posed + clearance, heights[1] - posed + clearance},
                     pose.full());
        hold(foot, footing_.feet[1 - index], free, down, pose.full());
        clearance += 4 * foot.step * (1 - foot.step) * std::max(kStepHeight * pose.full(), kSwingClearance);

        const Vec place = free + foot.offset;
        follow_ground(foot, place, pose.full(), points, normals);
        Aim aim;
        aim.tilt = turn_between(kUp, foot.normal);
        aim.clearance = clearance;
        aim.toe = place + kUp * (foot.ground.y + (pose.toe.y - base_ + clearance - posed) / foot.normal.y);
        aim.ankle = aim.toe + aim.tilt.turn(pose.ankle - pose.toe);
        lift_heel(pose, aim);
        aim.reach = reach(pose, aim.ankle);
        return aim;
    }

    // It comes down as fast as the legs need, short of a jolt, and goes back up gently.
    void lower_hips(const Limb* poses, const Aim* aims) {
        const double last = footing_.drop, fastest = std::max(footing_.sinking, 0.0) + kHardestSink * dt_;
        footing_.drop -= footing_.drop * ease(kHipsRate, dt_);
        for (size_t i = 0; i < kFeet; ++i) {
            const Vec span = poses[i].hip - aims[i].ankle;
            const double across = length(flat(span)), full = poses[i].full();
            const double height = std::sqrt(std::max(aims[i].reach * aims[i].reach - across * across, 0.0));
            const double near = smooth(saturated(1 - aims[i].clearance / std::max(kNearGround * full, 1e-9)));
            // Only lower ground is worth a deep bend. A foot that a sharp turn leaves behind has to step.
            const double most = std::max(base_ - footing_.feet[i].ground.y, 0.0) + kLunge * full;
            // A foot that has left the ground behind just falls short.
            const bool left_behind = !footing_.feet[i].locked && dot(span, velocity_) > 0;
            const double needed = left_behind ? 0 : soften(span.y - height, 0.8 * most, most);
            footing_.drop = std::max(footing_.drop, needed * near * footing_.grip);
        }
        footing_.drop = std::min(footing_.drop, last + fastest * dt_);
        footing_.sinking = dt_ > 0 ? (footing_.drop - last) / dt_ : 0;
    }

    void place_leg(size_t index, const Limb& pose, const Aim& aim, Vec ahead) {
        Foot& foot = footing_.feet[index];
        const Bend bend = bend_limb(pose, pose.hip - kUp * footing_.drop, aim.ankle, aim.reach, ahead);
        const Transform whole_foot = (aim.heel * aim.tilt).taking(pose.ankle, bend.ankle);
        const Vec toe = whole_foot(pose.toe);
        // Rather than be dragged, as by a sudden start or a sharp turn, it takes a quick extra step.
        const bool strained =
            length(foot.offset) > 0.99 * kLeash * pose.full() || length(toe - aim.toe) > kClearance;
        if (foot.locked && foot.step == 0 && strained)
            foot.step = 1;
        Transform* const parts = &footing_.corrections[1 + index * kPartsALeg];
        parts[0] = bend.thigh;
        parts[1] = bend.shin;
        parts[2] = whole_foot;
        parts[3] = aim.tilt.taking(pose.toe, toe);

        const Vec tip = toe + (toe - bend.ankle) * 0.3;
        const double ahead_by =
            foot.locked ? 0 : std::clamp(footfall_.gap[index], 0.0, kLookAhead) * walking_;
        const Vec probes[kProbesAFoot] = {bend.ankle, tip, tip + velocity_ * (2 * ahead_by)};
        for (size_t i = 0; i < kProbesAFoot; ++i)
            foot.probes[i] = flat(probes[i]) + kUp * (base_ + stance_.step_height);
        const auto measured = [&](Vec joint) {
            const double height = (joint.y - height_at(joint, foot.ground, foot.normal)) * foot.normal.y;
            return flat(joint) - footing_.carried + kUp * (stance_.grounded ? height : height + 1);
        };
        foot.ankle = measured(bend.ankle);
        foot.toe = measured(toe);
    }

private:
    // On the ground through a plant, and clear of it from the moment that the lock lets go.
    // `more` is what keeps each joint clear of the height at which it settles, if that is not a flat foot's.
    static double shaped(double clearance, double gap, double half, double more) {
        if (gap < 0) {
            const double edge =
                saturated(1 + gap / std::clamp(0.35 * half, std::min(kSettling, 0.7 * half), 3 * kSettling));
            return (kClearance + more) * edge * edge;
        }
        const double rise = 1 - saturated(gap / std::clamp(0.4 * half, kRising, 2 * kRising));
        const double lowest = more + kSwingClearance + (kClearance - kSwingClearance) * rise * rise;
        const double room = kFastestDescent * gap * (1 + gap / kSettling);
        return lowest + soften(std::max(clearance - lowest, 0.0), room / 2, room);
    }

    void note_heights(Foot& foot, bool down, std::array<double, 2> heights, double full) const {
        for (size_t joint = 0; joint < 2; ++joint) {
            auto& lowest = foot.lowest[joint];
            if (down && !foot.locked)
                std::ranges::fill(lowest, kHighestSettling * full);
            for (double& each : lowest)
                if (down && heights[joint] < each)
                    std::swap(each, heights[joint]);
            if (!down)
                foot.settled[joint] +=
                    (std::max(lowest[2], 0.0) - foot.settled[joint]) * ease(kGroundRate, dt_);
        }
    }

    void hold(Foot& foot, const Foot& other, Vec free, bool down, double full) {
        const bool standing = !(footfall_.marked > kWalking);
        if (standing && foot.locked && other.locked && foot.step + other.step == 0 &&
            length(foot.offset) > kOutOfPlace * full && length(foot.offset) >= length(other.offset))
            foot.step = 1;
        foot.step = std::max(foot.step - dt_ / (standing ? kStepTime : kStepTime * 0.6), 0.0);
        const bool locks = down && (foot.step == 0 || foot.step > 0.9);
        if (!locks || !foot.locked) {
            // A critically damped spring, so that the foot leaves its lock at rest.
            const double k = kReleaseRate * dt_;
            foot.drift = (foot.drift - foot.offset * (kReleaseRate * k)) * (1 / ((1 + k) * (1 + k)));
            foot.offset = foot.offset + foot.drift * dt_;
            foot.anchor = free + foot.offset;
        } else {
            Vec offset = foot.anchor - free;
            offset = offset * std::min(1.0, kLeash * full / std::max(length(offset), 1e-12));
            foot.drift = dt_ > 0 ? (offset - foot.offset) * (1 / dt_) : Vec{};
            foot.offset = offset;
            foot.anchor = free + offset;
        }
        foot.locked = locks;
    }

    void follow_ground(Foot& foot, Vec place, double full, Floats points, Floats normals) {
        double level = -HUGE_VAL;
        Vec normal = kUp;
        for (size_t i = 0; planting_.follow_ground && stance_.grounded && i + 2 < points.size(); i += 3) {
            const Vec point{points[i], points[i + 1], points[i + 2]};
            const Vec facing{normals[i], normals[i + 1], normals[i + 2]};
            // A probe that began inside something found a wall, and one that went deep found a drop.
            const bool is_floor = facing.y > kFlattest && point.y < base_ + 0.99 * stance_.step_height &&
                                  point.y > base_ - kDeepestDrop * full;
            if (is_floor && height_at(place, point, facing) > level) {
                level = height_at(place, point, facing);
                normal = facing;
            }
        }
        const bool found = level > -HUGE_VAL;
        // Along a slope it keeps up exactly. Only what is left, such as a step, is eased.
        const double last = found ? height_at(place, foot.ground, foot.normal) : foot.ground.y;
        const double share = planting_.follow_ground && dt_ > 0 ? ease(kGroundRate, dt_) : 1;
        foot.ground = place + kUp * (last + ((found ? level : base_) - last) * share);
        foot.normal = unit(foot.normal + (normal - foot.normal) * ease(kTiltRate, dt_));
    }

    // A foot that trails out of reach goes up on its toes before the hips have to come down.
    void lift_heel(const Limb& pose, Aim& aim) const {
        const Vec sole = aim.ankle - aim.toe, to_hip = pose.hip - aim.ankle;
        const double behind = saturated(-dot(to_hip, unit(flat(sole))) / std::max(0.25 * pose.full(), 1e-9));
        const double excess = length(to_hip) - reach(pose, aim.ankle);
        const double lift = soften(excess, 0.2 * length(sole), 0.5 * length(sole)) * behind * walking_;
        aim.heel = turn_between(sole, sole + unit(to_hip) * lift);
        aim.ankle = aim.toe + aim.heel.turn(sole);
    }

    double reach(const Limb& pose, Vec ankle) const {
        return allowed_reach(pose, length(ankle - pose.hip), planting_.lock ? walking_ : 0);
    }

    Footing& footing_;
    const Planting& planting_;
    const Footfall& footfall_;
    const Stance& stance_;
    const double dt_, base_;
    const Vec velocity_;
    double walking_ = 0;
};

} // namespace

std::vector<uint8_t> parts_of_legs(const RigData& rig, const std::vector<Leg>& legs) {
    std::vector<uint8_t> parts(rig.bones());
    for (size_t i = 0; i < legs.size(); ++i) {
        const uint32_t bones[kPartsALeg] = {legs[i].thigh, legs[i].knee, legs[i].ankle, legs[i].toe};
        for (size_t part = kPartsALeg; part-- > 0;) {
            require(bones[part] < rig.bones(), "a leg has a bone that the skeleton lacks");
            parts[bones[part]] = uint8_t(1 + i * kPartsALeg + part);
        }
    }
    for (size_t bone = 0; bone < rig.bones(); ++bone)
        if (!parts[bone] && rig.parents[bone] >= 0)
            parts[bone] = parts[rig.parents[bone]];
    return parts;
}

Transform model_to_world(const Stance& stance) {
    const Vec across{stance.across[0], 0, stance.across[1]};
    const Transform turn{across, kUp * length(across), cross(across, kUp), {}};
    return turn.taking({}, vec(stance.origin) + vec(stance.shift));
}

Footing next_footing(const Footing* last, const Planting& planting, const Footfall& footfall,
                     const Affine* bones, const Stance& stance, Floats hit_points, Floats hit_normals) {
    const Vec origin = vec(stance.origin);
    const Transform to_world = model_to_world(stance);

    Footing footing;
    if (last && stance.dt > 0 && length(origin - last->origin) < kTeleport) {
        footing = *last;
    } else {
        footing.origin = footing.feet[0].ground = footing.feet[1].ground = origin;
        footing.grip = stance.grounded;
        hit_points = {};
    }
    const size_t per_foot = 3 * kProbesAFoot;
    const bool has_hits = hit_points.size() == kFeet * per_foot && hit_normals.size() == hit_points.size();

    Planter planter(footing, planting, footfall, stance);
    planter.ride();
    Limb poses[kFeet];
    Aim aims[kFeet];
    for (size_t i = 0; i < kFeet; ++i) {
        const Leg& leg = planting.legs[i];
        const auto joint = [&](uint32_t bone) { return to_world(widened(bones[bone]).origin); };
        poses[i] = {joint(leg.thigh), joint(leg.knee), joint(leg.ankle), joint(leg.toe)};
        const auto own = [&](Floats hits) {
            return has_hits ? hits.subspan(i * per_foot, per_foot) : Floats();
        };
        aims[i] = planter.aim(i, poses[i], own(hit_points), own(hit_normals));
    }
    planter.lower_hips(poses, aims);
    footing.corrections[0] = Transform().taking(kUp * footing.drop, {});
    for (size_t i = 0; i < kFeet; ++i)
        planter.place_leg(i, poses[i], aims[i], unit(cross(poses[0].hip - poses[1].hip, kUp)));
    for (Transform& correction : footing.corrections)
        correction = to_world.inverse() * correction * to_world;
    // A pose that overflows must reach neither the physics, as a probe, nor the ticks to come.
    const auto numbers = std::bit_cast<std::array<double, sizeof(Footing) / sizeof(double)>>(footing);
    return std::ranges::all_of(numbers, [](double each) { return std::abs(each) < kLargest; }) ? footing
                                                                                               : Footing();
}

void correct_pose(const GraphData& graph, const Footing& footing, Affine* bones) {
    for (size_t bone = 0; bone < graph.leg_parts.size(); ++bone)
        bones[bone] = narrowed(footing.corrections[graph.leg_parts[bone]] * widened(bones[bone]));
}

} // namespace cinder::anim

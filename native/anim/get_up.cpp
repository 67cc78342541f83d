// A limp character's pose, and its way from that to the animator's: a clip, laid where the ragdoll lies.
#include "anim/secondary.h"

#include <numbers>

namespace cinder::anim::secondary {
namespace {

constexpr double kSteep = 0.6, kHighestProp = 0.07;     // the latter of its height
constexpr double kLiftShare = 0.45, kFastestLift = 0.1; // in a tick: of what is needed, and in radians
constexpr double kTuck = 1.7; // a creature draws its legs in this much sooner than it rolls over

struct Blend {
    const Pose &from, &to;
    const Pose& first; // `to` as it was when the blend began
    double time, lead; // from 0 to 1; and how much faster the joints go than the hips
};

// Near a half turn the shorter way round changes from tick to tick, so it keeps to the way that it began.
Vec same_way_round(Vec turn, Vec began) {
    const Vec other = turn - unit(turn) * (2 * std::numbers::pi);
    return length(other - began) < length(turn - began) ? other : turn;
}

// Each bone turns about its parent, so no limb shortens on the way.
Pose blended(const RagdollData& ragdoll, const Blend& blend) {
    const Pose &from = blend.from, &to = blend.to;
    Pose out(from.size()), frames(from.size());
    for (const uint32_t bone : ragdoll.order) {
        const int32_t parent = ragdoll.parents[bone];
        const double share = eased(parent < 0 ? blend.time : blend.time * blend.lead);
        const auto local = [&](const Pose& pose) {
            return parent < 0 ? rigid(pose[bone]) : rigid(pose[parent]).inverse() * rigid(pose[bone]);
        };
        const Transform a = local(from), b = local(to);
        const Vec turn = same_way_round(turn_of(b * a.inverse()), turn_of(local(blend.first) * a.inverse()));
        Transform frame = turn_by(turn * share) * a;
        frame.origin = between(a.origin, b.origin, share);
        frames[bone] = parent < 0 ? frame : frames[parent] * frame;
        const Transform s = rigid(from[bone]).inverse() * from[bone],
                        t = rigid(to[bone]).inverse() * to[bone];
        out[bone] =
            frames[bone] *
            Transform{between(s.x, t.x, share), between(s.y, t.y, share), between(s.z, t.z, share), {}};
    }
    return out;
}

double underside(const Part& part, const Pose& pose) {
    const auto [from, to] = core_of(part, pose);
    return std::min(from.y, to.y) - part.radius;
}

void move(Pose& pose, const Transform& by) {
    for (Transform& bone : pose)
        bone = by * bone;
}

// The turn about its joint that brings a part's far end up to `floor`.
Vec lift_needed(const Part& part, double floor, const Pose& pose) {
    const Vec pivot = pose[part.bone].origin;
    const auto [a, b] = core_of(part, pose);
    const Vec span = (length(a - pivot) > length(b - pivot) ? a : b) - pivot;
    const double rise = std::min(floor + part.radius - pivot.y, 0.5 * length(span));
    const Vec wanted =
        kUp * rise + unit(flat(span)) * std::sqrt(std::max(dot(span, span) - rise * rise, 0.0));
    // One that points straight down would whip round from one side to the other, so it is left in the ground.
    const double sureness = eased(length(flat(span)) / (kSteep * length(span) + 1e-12));
    return span.y < rise ? turn_of(turn_between(span, wanted)) * sureness : Vec{};
}

// As it rolls over, its hips stay on the ground, and the rest sweeps over that rather than through it.
void keep_on_ground(const RagdollData& ragdoll, const Blend& blend, std::vector<Vec>& lifts, Pose& pose) {
    const std::vector<Part>& parts = ragdoll.parts;
    // A capsule may be partly in the ground at either end of the blend, as a forearm's is over a bent wrist.
    const auto level_of = [&](const Part& part) {
        return std::lerp(underside(part, blend.from), underside(part, blend.to), eased(blend.time));
    };
    move(pose, shift_by(kUp * (level_of(parts[0]) - underside(parts[0], pose))));
    lifts.resize(parts.size());
    for (size_t i = 1; i < parts.size(); ++i) {
        const double floor = std::min(level_of(parts[i]), 0.0);
        const Vec change = lift_needed(parts[i], floor, pose) - lifts[i], pivot = pose[parts[i].bone].origin;
        lifts[i] = lifts[i] + no_longer_than(change * kLiftShare, kFastestLift);
        const Transform turn = turn_by(lifts[i] * eased(3 * (1 - blend.time))).taking(pivot, pivot);
        std::vector<bool> hangs(parts.size());
        for (size_t other = i; other < hangs.size(); ++other)
            hangs[other] = other == i || hangs[parts[other].parent];
        for (size_t bone = 0; bone < pose.size(); ++bone)
            if (hangs[ragdoll.carriers[bone]])
                pose[bone] = turn * pose[bone];
    }
    // What is still in the ground props it up a little.
    double sunk = 0;
    for (const Part& part : parts)
        sunk = std::max(sunk, std::min(level_of(part), -0.5 * part.radius) - underside(part, pose));
    move(pose, shift_by(kUp * std::min(sunk, kHighestProp * ragdoll.height)));
}

Pose sampled(const RagdollData& ragdoll, const ClipData& clip, double phase) {
    std::vector<float> sum(clip.rig->pose_size());
    std::vector<Affine> bones(clip.rig->bones());
    kernel.add_sample(clip, clip.start() + float(phase) * clip.duration(), 1, sum.data());
    kernel.to_model_space(*clip.rig, sum.data(), bones.data());
    Pose pose(bones.size());
    for (size_t bone = 0; bone < pose.size(); ++bone)
        pose[bone] = transform_of(ragdoll.placement) * widened(bones[bone]);
    return pose;
}

// The axes that the hips would have if it stood facing +Z.
Transform hips_of(const RagdollData& ragdoll, const Pose& pose, const RigData& rig) {
    std::vector<Affine> rest(rig.bones());
    kernel.to_model_space(rig, rig.rest.data(), rest.data());
    const uint32_t bone = ragdoll.parts[0].bone;
    const Transform standing = rigid(transform_of(ragdoll.placement) * widened(rest[bone]));
    return rigid(pose[bone]) * standing.inverse();
}

// The turn about +Y that best lays a clip's first pose on a ragdoll. Their spines count for most, so that it
// only has to roll. A spine is a biped's Y, and the Z of a creature whose clip starts on its feet.
double turn_onto(const Transform& first, const Transform& lying, bool starts_lying) {
    constexpr double kOtherAxes = 0.25;
    double sine = 0, cosine = 0;
    const auto add = [&](Vec from, Vec to, double weight) {
        sine += weight * cross(from, to).y, cosine += weight * dot(flat(from), flat(to));
    };
    add(first.x, lying.x, kOtherAxes);
    add(first.y, lying.y, starts_lying ? 1 : kOtherAxes);
    add(first.z, lying.z, starts_lying ? kOtherAxes : 1);
    return std::atan2(sine, cosine);
}

double bearing(Vec way) { return std::atan2(way.x, way.z); }

Vec capsule_at(const Rise& own, double time) {
    return between(own.start, own.end, eased(time / own.way.seconds));
}

Transform clip_to_world(const Rise& own, Vec origin) {
    const Vec up = between(own.normal, kUp, eased(2 * own.time / own.way.seconds - 1));
    return (turn_between(kUp, up) * turn_by(kUp * own.turn)).taking(capsule_at(own, own.time), origin);
}

} // namespace

void follow_bodies(State& state, const RigData& rig, Floats positions, Floats rotations, Pose& pose) {
    const RagdollData& ragdoll = *state.ragdoll;
    Pose bodies(ragdoll.parts.size());
    for (size_t i = 0; i < bodies.size(); ++i) {
        const float *p = &positions[3 * i], *q = &rotations[4 * i];
        bodies[i] = turn_by(turn_of_quaternion({q[0], q[1], q[2]}, q[3])).taking({}, {p[0], p[1], p[2]});
    }
    for (size_t bone = 0; bone < pose.size(); ++bone)
        pose[bone] = bodies[ragdoll.carriers[bone]] * (*state.on_bodies)[bone];
    state.hips = hips_of(ragdoll, pose, rig);
}

Rise start_rise(const State& state, const GetUp& way, const Moment& moment, Vec normal, Pose lying) {
    const RagdollData& ragdoll = *state.ragdoll;
    const uint32_t hips = ragdoll.parts[0].bone;
    Rise own;
    own.way = way, own.lying = std::move(lying), own.tick = moment.stance.dt;
    own.normal = normal.y > 0.5 ? unit(normal) : kUp, own.turn = bearing(moment.ahead);
    if (way.clip) {
        const ClipData& clip = *way.clip->data;
        const Pose first = sampled(ragdoll, clip, 0), last = sampled(ragdoll, clip, 1);
        own.turn = turn_onto(hips_of(ragdoll, first, *clip.rig), state.hips, way.starts_lying);
        const Vec off_centre = turn_by(kUp * -own.turn).turn(own.lying[hips].origin - moment.origin);
        // A capsule that a wall has kept from the ragdoll stays where it is, and the body comes to it.
        own.start = flat(first[hips].origin) - no_longer_than(flat(off_centre), 0.5 * ragdoll.height);
        own.end = flat(hips_of(ragdoll, last, *clip.rig).origin);
    }
    move(own.lying, clip_to_world(own, moment.origin).inverse());
    return own;
}

bool rise(Rise& own, const RagdollData& ragdoll, const Moment& moment, Pose& pose) {
    const GetUp& way = own.way;
    own.turn += moment.stance.carry_turn;
    own.time += moment.stance.dt;
    if (own.time >= way.seconds)
        return false;
    const Transform to_world = clip_to_world(own, moment.origin);
    move(pose, to_world.inverse());
    Pose up = way.clip ? sampled(ragdoll, *way.clip->data, own.time / way.seconds) : pose;
    if (own.first.empty())
        own.first = up;
    const double lead = way.clip && !way.starts_lying ? kTuck : 1, left = way.seconds - own.time;
    if (own.time < way.fade_in) {
        const Pose target = std::move(up);
        const Blend blend{own.lying, target, own.first, own.time / way.fade_in, lead};
        up = blended(ragdoll, blend);
        keep_on_ground(ragdoll, blend, own.lifts, up);
    }
    pose = left < way.fade_out ? blended(ragdoll, {pose, up, up, left / way.fade_out, 1}) : up;
    move(pose, to_world);
    return true;
}

Vec velocity_of(const Rise& own) {
    const Vec step = capsule_at(own, own.time + own.tick) - capsule_at(own, own.time);
    return turn_by(kUp * own.turn).turn(step) * (1 / std::max(own.tick, 1e-6));
}

} // namespace cinder::anim::secondary

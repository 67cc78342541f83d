// A limp character's pose, and its way from that to the animator's: a clip, laid where the ragdoll lies.
#include "anim/secondary.h"

namespace cinder::anim::secondary {
namespace {

// Each bone turns about its parent, so no limb shortens on the way.
Pose blended(const RagdollData& ragdoll, const Pose& from, const Pose& to, double share) {
    Pose out(from.size()), frames(from.size());
    for (const uint32_t bone : ragdoll.order) {
        const int32_t parent = ragdoll.parents[bone];
        const auto local = [&](const Pose& pose) {
            return parent < 0 ? rigid(pose[bone]) : rigid(pose[parent]).inverse() * rigid(pose[bone]);
        };
        const Transform a = local(from), b = local(to);
        Transform frame = turn_by(turn_of(b * a.inverse()) * share) * a;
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

double lowest(const RagdollData& ragdoll, const Pose& pose) {
    double level = HUGE_VAL;
    for (const Part& part : ragdoll.parts)
        for (const Vec end : core_of(part, pose))
            level = std::min(level, end.y - part.radius);
    return level;
}

void move(Pose& pose, const Transform& by) {
    for (Transform& bone : pose)
        bone = by * bone;
}

// As it rolls over, whichever part is lowest stays on the ground.
Pose blended_on_ground(const RagdollData& ragdoll, const Pose& from, const Pose& to, double share) {
    Pose pose = blended(ragdoll, from, to, share);
    const double level = lowest(ragdoll, from) * (1 - share) + lowest(ragdoll, to) * share;
    move(pose, shift_by(kUp * (level - lowest(ragdoll, pose))));
    return pose;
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

// Toward its head if it lies on its face, and toward its feet if on its back, even when nearly on its side.
Vec along_spine(const Transform& hips) {
    return flat(hips.y * (hips.z.y > 0 ? -1 : 1) + hips.z * std::abs(hips.y.y));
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
    Rise own{way, std::move(lying), {}, {}, normal.y > 0.5 ? unit(normal) : kUp, bearing(moment.ahead),
             0,   moment.stance.dt};
    if (way.clip) {
        const ClipData& clip = *way.clip->data;
        const Pose first = sampled(ragdoll, clip, 0), last = sampled(ragdoll, clip, 1);
        const Vec lies = way.starts_lying ? along_spine(state.hips) : flat(state.hips.z);
        const Vec begins = way.starts_lying ? along_spine(hips_of(ragdoll, first, *clip.rig)) : Vec{0, 0, 1};
        if (length(lies) > 0.2)
            own.turn = bearing(lies) - bearing(begins);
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
    if (own.time < way.fade_in)
        up = blended_on_ground(ragdoll, own.lying, up, eased(own.time / way.fade_in));
    const double left = way.seconds - own.time;
    pose = left < way.fade_out ? blended_on_ground(ragdoll, pose, up, eased(left / way.fade_out)) : up;
    move(pose, to_world);
    return true;
}

Vec velocity_of(const Rise& own) {
    const Vec step = capsule_at(own, own.time + own.tick) - capsule_at(own, own.time);
    return turn_by(kUp * own.turn).turn(step) * (1 / std::max(own.tick, 1e-6));
}

} // namespace cinder::anim::secondary

#include "anim/secondary.h"

#include "anim/animator.h"

#include <numbers>

namespace cinder::anim::secondary {
namespace {

constexpr double kLargest = 1e12;
// In metres a tick, beyond what its velocity explains. Springs do not trail after a teleport.
constexpr double kJumpAcross = 0.3, kJumpUp = 1.5;

State state_of(const Animator& animator) { return animator.secondary ? *animator.secondary : State(); }

void keep(Animator& animator, State state) {
    const bool swaying = !state.sway.offsets.empty();
    if (!swaying && !state.on_bodies && !state.rise)
        state.ragdoll = nullptr;
    const bool any = state.ragdoll || state.glance.weight > 0 || !state.tips.empty();
    animator.secondary = any ? std::make_shared<const State>(std::move(state)) : nullptr;
}

Moment moment_of(const Physique& physique, const Stance& stance) {
    return {stance, vec_of(stance.origin), unit(model_to_world(stance).turn(vec_of(physique.ahead)))};
}

Pose world_pose(const Animator& animator, const Stance& stance, Scratch& scratch) {
    pose_bones(animator, scratch);
    const Transform to_world = model_to_world(stance);
    Pose pose(scratch.bones.size());
    for (size_t bone = 0; bone < pose.size(); ++bone)
        pose[bone] = to_world * widened(scratch.bones[bone]);
    return pose;
}

void use_ragdoll(State& state, const Animator& animator, const Ragdoll& ragdoll) {
    require(ragdoll.data->carriers.size() == animator.graph->rig->bones(), "this ragdoll is another rig's");
    if (state.ragdoll && state.ragdoll->parts.size() != ragdoll.data->parts.size())
        state.sway = {};
    state.ragdoll = ragdoll.data;
}

class Targets {
public:
    Targets(System& system, const Cast& cast, const Records<Stance>& stances, Ints told, Floats points)
        : system_(system), cast_(cast), stances_(stances), told_(told), points_(points) {}

    std::optional<Vec> of(size_t row) const {
        const Physique& physique = cast_.physiques[cast_.physique_of[row]];
        const int32_t told = told_.empty() ? kNotTold : told_[row];
        if (physique.gaze.bones.empty())
            return {};
        if (told == kAtPoint)
            return Vec{points_[3 * row], points_[3 * row + 1], points_[3 * row + 2]};
        const std::optional<size_t> other = told >= 0 ? size_t(told) : noticed_by(row, physique);
        return other ? std::optional(eyes_of(*other)) : std::nullopt;
    }

private:
    // The player notices whoever is nearest in front of it, and the others notice the player.
    std::optional<size_t> noticed_by(size_t row, const Physique& physique) const {
        std::optional<size_t> found;
        double nearest = physique.gaze.glance;
        for (size_t other = row ? 0 : 1; other < (row ? 1 : stances_.size()); ++other) {
            const Vec way = vec_of(stances_[other].origin) - vec_of(stances_[row].origin);
            if (dot(way, way) < nearest * nearest &&
                dot(unit(flat(way)), moment_of(physique, stances_[row]).ahead) >
                    std::cos(physique.gaze.most_yaw))
                found = other, nearest = length(way);
        }
        return found;
    }

    Vec eyes_of(size_t row) const {
        require(row < stances_.size(), "there is no such character to look at");
        const auto& state = animator_of(system_, cast_.animators[row]).secondary;
        const double height = cast_.physiques[cast_.physique_of[row]].eye_height;
        return vec_of(stances_[row].origin) + kUp * (state && state->on_bodies ? 0.1 * height : height);
    }

    System& system_;
    const Cast& cast_;
    const Records<Stance>& stances_;
    Ints told_;
    Floats points_;
};

void finish(Animator& animator, const Physique& physique, const Stance& stance, std::optional<Vec> target,
            Floats positions, Floats rotations, Scratch& scratch) {
    const RigData& rig = *animator.graph->rig;
    const Moment moment = moment_of(physique, stance);
    State state = state_of(animator);
    animator.finished = nullptr;
    Pose pose = world_pose(animator, stance, scratch);

    if (state.on_bodies)
        follow_bodies(state, rig, positions, rotations, pose);
    else if (state.rise && !rise(*state.rise, *state.ragdoll, moment, pose))
        state.rise.reset();
    look(state.glance, physique.gaze, rig, moment, state.on_bodies || state.rise ? std::nullopt : target,
         pose);
    if (!state.sway.offsets.empty() && !sway(state.sway, *state.ragdoll, stance.dt, pose))
        state.sway = {};
    const Vec jump =
        moment.origin - state.origin - vec_of(stance.velocity) * stance.dt - vec_of(stance.carry);
    if (length(flat(jump)) > kJumpAcross || std::abs(jump.y) > kJumpUp)
        state.tips.clear();
    swing(state.tips, physique, rig, moment, moment.origin - state.origin, pose);
    state.origin = moment.origin;

    const Transform to_model = model_to_world(stance).inverse();
    std::vector<Affine> bones(pose.size());
    bool is_sound = true;
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        const Transform each = to_model * pose[bone];
        is_sound &=
            dot(each.x, each.x) + dot(each.y, each.y) + dot(each.z, each.z) + dot(each.origin, each.origin) <
            kLargest * kLargest;
        bones[bone] = is_sound ? narrowed(each) : Affine();
    }
    if (is_sound)
        animator.finished = std::make_shared<const std::vector<Affine>>(std::move(bones));
    else // a pose that overflows must not reach the ticks to come
        state.sway = {}, state.glance = {}, state.tips = {};
    keep(animator, std::move(state));
}

} // namespace

Transform transform_of(const Matrix& m) {
    return {{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
}

std::array<Vec, 2> core_of(const Part& part, const Pose& pose) {
    const Transform frame = pose[part.bone] * transform_of(part.on_bone);
    const Vec half = unit(frame.y) * part.half_length;
    return {frame.origin - half, frame.origin + half};
}

Ragdoll::Ragdoll(RagdollData given) {
    const size_t bones = given.carriers.size(), parts = given.parts.size();
    require(parts > 0 && given.parents.size() == bones && given.order.size() == bones,
            "a ragdoll needs a part, and a place for each bone");
    for (size_t i = 0; i < parts; ++i)
        require(given.parts[i].bone < bones &&
                    (i ? size_t(given.parts[i].parent) < i : given.parts[i].parent < 0),
                "a ragdoll's part needs a bone, and an earlier parent");
    for (size_t bone = 0; bone < bones; ++bone)
        require(given.carriers[bone] < parts && given.order[bone] < bones &&
                    given.parents[bone] < int32_t(bones),
                "a ragdoll names a bone or a part that it lacks");
    for (const auto& leg : given.legs)
        require(std::ranges::max(leg.bones) < bones, "a ragdoll's leg has a bone that it lacks");
    require(given.segments.size() == bones &&
                std::ranges::max(given.segments) < int32_t(3 * given.legs.size()),
            "give each bone's place among the legs");
    data = std::make_shared<const RagdollData>(std::move(given));
}

Cast::Cast(std::vector<Handle> handles, std::vector<Physique> kinds, std::vector<uint32_t> kind_of)
    : animators(std::move(handles)), physiques(std::move(kinds)), physique_of(std::move(kind_of)) {
    require(physique_of.size() == animators.size(), "give one physique for each animator");
    for (const uint32_t index : physique_of)
        require(index < physiques.size(), "there is no such physique");
    for (const Physique& each : physiques) {
        const auto check = [&](int64_t bone) { require(bone < each.bones, "there is no such bone"); };
        std::ranges::for_each(each.gaze.bones, check);
        for (const Collider& collider : each.colliders)
            check(collider.bone);
        for (const Spring& spring : each.springs) {
            check(spring.bone), check(spring.tip_bone), check(spring.center);
            for (const auto& met : spring.colliders)
                require(met.first < each.colliders.size(), "there is no such collider");
        }
    }
}

bool finish_poses(System& system, const Cast& cast, const Records<Stance>& stances, Ints told, Floats points,
                  Floats positions, Floats rotations) {
    const size_t count = cast.animators.size();
    require(stances.size() == count && (told.empty() || (told.size() == count && points.size() == 3 * count)),
            "give one stance and one target for each animator");
    const Targets targets(system, cast, stances, told, points);
    Scratch scratch;
    bool is_moving = false;
    for (size_t row = 0, body = 0; row < count; ++row) {
        const Physique& physique = cast.physiques[cast.physique_of[row]];
        const Animator& animator = animator_of(system, cast.animators[row]);
        const std::optional<Vec> target = targets.of(row);
        const size_t bodies = animator.secondary && animator.secondary->on_bodies
                                  ? animator.secondary->ragdoll->parts.size()
                                  : 0;
        require(3 * (body + bodies) <= positions.size() && 4 * (body + bodies) <= rotations.size(),
                "give one pose for each body of each limp character");
        // A game may have given the animator another rig.
        if ((animator.secondary || target || !physique.springs.empty()) &&
            animator.graph->rig->bones() == physique.bones)
            finish(animator_to_change(system, cast.animators[row]), physique, stances[row], target,
                   positions.subspan(3 * body), rotations.subspan(4 * body), scratch);
        body += bodies;
        is_moving |= animator.secondary != nullptr;
    }
    return is_moving;
}

double shove(System& system, Handle handle, const Ragdoll& ragdoll, Double3 velocity,
             std::optional<Double3> point, double strength, double reeling, double control) {
    Animator& animator = animator_to_change(system, handle);
    State state = state_of(animator);
    require(!state.on_bodies, "a limp character has no powered ragdoll");
    use_ragdoll(state, animator, ragdoll);
    Sway& own = state.sway;
    own.offsets.resize(1 + ragdoll.data->parts.size());
    own.rates.resize(own.offsets.size());
    own.blows.push_back(
        {vec_of(velocity) * strength, vec_of(point.value_or(Double3{})), double(bool(point))});
    own.imbalance = own.imbalance + vec_of(velocity);
    if (reeling > own.reeling)
        own.reeling = own.reeling_for = reeling, own.control = control;
    const double speed = std::max(length(own.imbalance), length(vec_of(velocity)));
    keep(animator, std::move(state));
    return speed;
}

void go_limp(System& system, Handle handle, const Ragdoll& ragdoll, Floats on_bodies) {
    Animator& animator = animator_to_change(system, handle);
    State state = state_of(animator);
    use_ragdoll(state, animator, ragdoll);
    Pose pose(ragdoll.data->carriers.size());
    require(on_bodies.size() == 12 * pose.size(), "give one matrix for each bone");
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        Matrix matrix;
        std::copy_n(&on_bodies[12 * bone], 12, matrix.begin());
        pose[bone] = transform_of(matrix);
    }
    state.on_bodies = std::make_shared<const Pose>(std::move(pose));
    state.sway = {}, state.glance = {}, state.rise = {}; // the bodies have taken them over
    keep(animator, std::move(state));
}

bool is_face_up(System& system, Handle handle) { return state_of(animator_of(system, handle)).hips.z.y > 0; }

void get_up(System& system, Handle handle, const Records<Stance>& stances, const GetUp& way,
            Double3 ground_normal) {
    require(stances.size() == 1, "give one stance");
    Animator& animator = animator_to_change(system, handle);
    State state = state_of(animator);
    if (!state.on_bodies)
        return;
    require(!way.clip || way.clip->data->rig->bones() == animator.graph->rig->bones(),
            "this clip was cooked for another skeleton");
    Scratch scratch;
    const Stance& stance = stances[0];
    const Transform turn = model_to_world(stance) * transform_of(state.ragdoll->placement).inverse();
    state.rise = start_rise(state, way, {stance, vec_of(stance.origin), unit(turn.z)}, vec_of(ground_normal),
                            world_pose(animator, stance, scratch));
    state.on_bodies = nullptr;
    keep(animator, std::move(state));
}

void stand(System& system, Handles handles, bool wholly) {
    for (const Handle handle : handles) {
        Animator& animator = animator_to_change(system, handle);
        State state = wholly ? State() : state_of(animator);
        state.on_bodies = nullptr, state.rise = {}, state.sway = {};
        animator.finished = nullptr;
        keep(animator, std::move(state));
    }
}

Column<float, 4> demands(System& system, Handles handles) {
    Column<float, 4> rows;
    for (const Handle handle : handles) {
        Float4 row{1, 0, 0, NAN};
        if (const auto& state = animator_of(system, handle).secondary) {
            if (const Sway& own = state->sway; own.reeling > 0)
                row[0] =
                    float(own.control + (1 - own.control) * eased(1 - 2 * own.reeling / own.reeling_for));
            if (state->rise) {
                const Vec velocity = velocity_of(*state->rise);
                const double heading = state->rise->turn - std::numbers::pi;
                row = {1, float(velocity.x), float(velocity.z),
                       float(std::remainder(heading, 2 * std::numbers::pi))};
            }
        }
        rows.push(row);
    }
    return rows;
}

// How a limp character hangs on its bodies is hashed by whoever made them.
void append_bytes(const State& state, std::string& bytes) {
    const auto write = [&]<class T>(const T* values, size_t count = 1) {
        bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
    };
    if (const Sway& own = state.sway; !own.offsets.empty()) {
        write(own.offsets.data(), own.offsets.size());
        write(own.rates.data(), own.rates.size());
        write(own.blows.data(), own.blows.size());
        write(&own.imbalance), write(&own.reeling), write(&own.reeling_for), write(&own.control);
    }
    if (const auto& own = state.rise) {
        write(own->lying.data(), own->lying.size());
        write(&own->start), write(&own->turn), write(&own->time);
    }
    if (state.glance.weight > 0)
        write(&state.glance);
    if (!state.tips.empty())
        write(state.tips.data(), state.tips.size());
}

} // namespace cinder::anim::secondary

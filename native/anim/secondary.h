// The stages that follow foot planting. Each works on the whole pose, in the world.
#pragma once

#include "anim/secondary_api.h"
#include "anim/turns.h"

#include <string>

namespace cinder::anim {

struct Animator;
const Animator& animator_of(System&, Handle);
Animator& animator_to_change(System&, Handle);

} // namespace cinder::anim

namespace cinder::anim::secondary {

// A character in one tick.
struct Moment {
    const Stance& stance;
    Vec origin, ahead;
};

// A powered ragdoll, as its departure from the animated pose.
struct Sway {
    struct Blow {
        Vec velocity, point;
        double has_point;
    };
    std::vector<Vec> offsets, rates; // the hips' shift, and then a turn for each part; none: at rest
    std::vector<Blow> blows;
    Vec imbalance;
    double reeling = 0, reeling_for = 0, control = 1;
};

struct Rise {
    GetUp way;
    Pose lying, first; // the ragdoll and the clip as it began, in the clip's space
    Vec start, end;    // of the capsule, likewise
    Vec normal;        // of the ground
    double turn = 0;   // of the clip's space, about +Y
    double time = 0, tick = 0;
    std::vector<Vec> lifts; // the turn that keeps each part out of the ground
};

struct Glance {
    double weight = 0, yaw = 0, pitch = 0, yaw_rate = 0, pitch_rate = 0;
};

struct Tip {
    Vec now, before;
};

struct State {
    std::shared_ptr<const RagdollData> ragdoll;
    std::shared_ptr<const Pose> on_bodies; // while it is limp
    Transform hips;                        // likewise: the axes that they would have if it stood facing +Z
    std::optional<Rise> rise;
    Sway sway;
    Glance glance;
    std::vector<Tip> tips;
    Vec origin;
};

Transform transform_of(const Matrix&);
// The ends of a part's core.
std::array<Vec, 2> core_of(const Part&, const Pose&);

void follow_bodies(State&, const RigData&, Floats positions, Floats rotations, Pose&);
Rise start_rise(const State&, const GetUp&, const Moment&, Vec ground_normal, Pose lying);
// Each of these returns false once it has finished.
bool rise(Rise&, const RagdollData&, const Moment&, Pose&);
bool sway(Sway&, const RagdollData&, double dt, Pose&);
// The capsule's velocity in the next step.
Vec velocity_of(const Rise&);

void look(Glance&, const Gaze&, const RigData&, const Moment&, std::optional<Vec> target, Pose&);
// `travel` is how far the character has gone since the last tick.
void swing(std::vector<Tip>&, const Physique&, const RigData&, const Moment&, Vec travel, Pose&);

void append_bytes(const State&, std::string& bytes);

} // namespace cinder::anim::secondary

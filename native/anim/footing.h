// Keeps an animator's feet on the ground, and carries its body over them. It works in the world, on the
// blended pose, and leaves a few transforms that correct that pose. See planter.h for the stages.
#pragma once

#include "anim/cycle.h"
#include "anim/damping.h"
#include "anim/legs.h"

namespace cinder::anim {

constexpr size_t kMostProbes = 10; // a foot

// These hold doubles only, with no padding: they are hashed as bytes. Velocities named `motion` are in
// metres a step.

struct Tread {
    double locked = 0;
    double left = 0, taken = 0; // seconds of a step of its own, which no clip has
    double flown = 0;           // seconds since it was locked
    double down = 0;            // the clips had it on the ground
    Vec place, motion;          // of the ankle, over the ground
    Vec posed, posed_motion;    // the same, where the pose has it
    Vec toe;
    Vec landing, landed_sole;   // where the ankle will come down, and from there to the toe
    Vec nudge;                  // of that, off the edge of a step
    double until = 0;           // seconds to then
    double twist = 0, spin = 0; // about +Y: from where the pose has it, and in the last step
    double clearance = 0;       // of its lowest joint
    double least = 0;           // that it must keep
    double lift = 0;            // what is left of the clearance from before the last change of plan
    // For the ankle and the toe, above a flat foot: the lowest heights of this plant, lowest first; and how
    // low the last plant settled. A runner's heel may never come down.
    double lowest[2][3] = {}, settled[2] = {};
};

struct Ground {
    Vec point; // under the toe
    Vec normal = kUp;
    double motion = 0; // upward, beyond what its slope accounts for
    Vec probes[kMostProbes];
    double probe_count = 0;

    std::span<const Vec> cast() const { return {probes, size_t(probe_count)}; }
    double height_at(Vec place) const { return point.y - dot(flat(place - point), normal) / normal.y; }
    double above(Vec place) const { return dot(place - point, normal); }
};

// A point that keeps to its goal, except where that would take a jolt.
struct Follower {
    Vec goal, place, motion;

    // The motion that closes on the next goal as soon as it can, if each may differ from the last by `most`.
    Vec pursuit(Vec next, double most) const {
        const Vec miss = goal - place;
        const double near = 0.7 * most;
        return next - goal +
               (dot(miss, miss) < near * near ? miss : limited(miss, closing(length(miss), near)));
    }
    void move(Vec next, Vec change) { *this = {next, place + motion + change, motion + change}; }
};

struct Foot {
    Tread step;
    Ground ground;
    Follower ankle;
    Vec hip, toe, toe_motion;
};

struct Body {
    Vec origin, facing, run;  // the controller's
    Vec carried;              // by the ground, in all
    Vec way;                  // that it last went
    double turn_to_probe = 0; // on even ground, the feet take turns
    double age = 0;           // steps since it was put here, up to a few
    double aloft = 0;
    double grip = 0;         // it eases to 1 on the ground, and to 0 in the air
    double walking = 0;      // how far the clips' plants decide when a foot is down
    double rested = 0;       // seconds since the controller stopped
    double free = 0;         // 1 while nothing but the stick moves it, and 0 in a move
    double wary = 1;         // above zero, the ground was lately seen to be more than one plane
    double rough = 0;        // the height of the steps that were lately seen
    double snap = 0;         // that its gaits have lately had of their own
    Damped<Vec> lag;         // from the capsule; the velocity is over the ground
    Damped<double> yaw;      // likewise
    Damped<Vec> lean, slope; // how far its top goes over, and how steeply the ground under it rises
    Damped<double> rise;     // of the ground under its feet, above the capsule's
    Damped<double> squat;    // from a landing
    Follower hips;
    double drop = 0, sinking = 0; // of the hips for a foot to reach, and how fast they come down
};

struct Footing {
    Body body;
    std::vector<Foot> feet;
    std::vector<Affine> corrections; // in model space; see `parts_of_legs`

    size_t probes() const;
};

// `bones` is the pose before any correction. Hits are those of the last footing's probes, if there was one.
std::shared_ptr<const Footing> next_footing(std::shared_ptr<const Footing> last, const Planting&,
                                            const Footfall&, const Affine* bones, const Stance&,
                                            Floats hit_points, Floats hit_normals);
void correct_pose(const GraphData&, const Footing&, Affine* bones);
// A foot's rows of `foot_joints`.
std::array<Vec, 3> measured_joints(const Footing&, const Foot&);

Transform model_to_world(const Stance&);

} // namespace cinder::anim

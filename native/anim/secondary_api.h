// What moves a character's pose once its feet are planted: its ragdoll, its gaze and its springs. Lengths are
// in metres. Python describes them, and this side checks only what memory safety needs.
#pragma once

#include "anim/api.h"

namespace cinder::anim::secondary {

using Double3 = std::array<double, 3>;
using Matrix = std::array<double, 12>; // three rows of four

struct Part {
    uint32_t bone = 0;
    int32_t parent = -1;                          // an earlier part
    double mass = 1, radius = 0, half_length = 0; // of a capsule's core, along its own Y
    double swing = 0;                             // radians
    Matrix on_bone{};
    bool is_trunk = false;
};

// A planted leg's thigh, shin and foot. One of fewer bones names its last again, and ends at `sole` on that.
struct Support {
    std::array<uint32_t, 3> bones{};
    Double3 sole{};
};

struct RagdollData {
    std::vector<Part> parts;
    std::vector<Support> legs;
    std::vector<int32_t> segments;  // for each bone of a leg, three times the leg and then 0, 1 or 2; else -1
    std::vector<uint32_t> carriers; // the part that carries each bone
    // The skeleton as the body hangs together: from the hips, and with each foot under its leg.
    std::vector<int32_t> parents;
    std::vector<uint32_t> order;
    Matrix placement{}; // from the model to a character that stands at the origin and faces +Z
    double height = 1;
};

struct Ragdoll {
    explicit Ragdoll(RagdollData);
    std::shared_ptr<const RagdollData> data;
};

// Without a clip it goes straight from how it lies to the animator's pose.
struct GetUp {
    std::optional<Clip> clip;
    double seconds = 1, fade_in = 1, fade_out = 0;
    bool starts_lying = false; // the clip does, so it is laid along the ragdoll
};

struct Gaze {
    std::vector<uint32_t> bones; // the neck, from its base, and then the head; none: it cannot look
    Double3 forward{};           // along the head's `rigid` axes
    double strength = 0, most_yaw = 0, most_pitch = 0, seconds = 1, glance = 0;
};

// A capsule, or a ball if its ends are one. They are in the bone's own space.
struct Collider {
    uint32_t bone = 0;
    Double3 from{}, to{};
};

// A bone that swings after its tip, as VRM's spring bones do.
struct Spring {
    uint32_t bone = 0;
    int32_t tip_bone = -1; // without one, the tip is `tip` in the bone's space
    Double3 tip{};
    int32_t center = -1; // the bone that its inertia is measured against, if not the world
    double stiffness = 0, drag = 0, headwind = 1, radius = 0;
    Double3 gravity{};
    std::vector<std::pair<uint32_t, double>> colliders; // each with how near the tip may come to its core
};

struct Physique {
    uint32_t bones = 0;
    Double3 ahead{}; // in model space
    double eye_height = 0;
    Gaze gaze;
    std::vector<Spring> springs; // in the order of their bones
    std::vector<Collider> colliders;
    double spring_strength = 1;
};

// The characters, with the player first.
struct Cast {
    Cast(std::vector<Handle> animators, std::vector<Physique>, std::vector<uint32_t> physique_of);
    std::vector<Handle> animators;
    std::vector<Physique> physiques;
    std::vector<uint32_t> physique_of;
};

constexpr int32_t kNotTold = -2, kAtPoint = -1;

// After the feet are planted. Each character looks at its row of `points`, at the character whose row is its
// `target`, or where it likes; with no targets, all do that. The bodies are those of the limp characters, in
// the order of their rows. Returns whether any character is still in motion.
bool finish_poses(System&, const Cast&, const Records<Stance>&, Ints targets, Floats points,
                  Floats body_positions, Floats body_rotations);

// Strikes the powered ragdoll in the next `finish_poses`: at `point`, or in the chest. For `reeling` seconds
// the character has less control, from that share up. Returns the speed of this shove and what is left of
// recent ones.
double shove(System&, Handle, const Ragdoll&, Double3 velocity, std::optional<Double3> point, double strength,
             double reeling, double control);
// From now on its bones follow bodies. `on_bodies` has each bone in the space of the body that carries it.
void go_limp(System&, Handle, const Ragdoll&, Floats on_bodies);
// Returns whether a limp character lies on its back.
bool is_face_up(System&, Handle);
void get_up(System&, Handle, const Records<Stance>& its_own, const GetUp&, Double3 ground_normal);
// Drops their ragdolls, and with `wholly` their gazes and springs too.
void stand(System&, Handles, bool wholly);
// What each asks of its controller in the next step: its share of control, and as it gets up its velocity
// along x and z, and its heading, which is otherwise NaN.
Column<float, 4> demands(System&, Handles);

} // namespace cinder::anim::secondary

// What exists in a world, and the state that Jolt does not keep. It is plain data with no Jolt objects in it,
// so a snapshot is a copy of it beside Jolt's own saved state.
#pragma once

#include "physics/jolt.h"

#include <map>
#include <set>

namespace cinder::physics {

struct Pose {
    Vec3 position;
    Quat rotation;
};

struct BodyRecord {
    std::shared_ptr<const BodyDesc> desc;
    BodyID id;
    bool awake = false; // as of the last step
    Float3 last_centre{};
    Handle ragdoll = 0;
};

struct JointSpec {
    JointDesc desc;
    Handle body;
    Handle other; // zero: the world
    Pose frame;   // in the body's space, with X along the joint's axis
    Pose other_frame;
};

struct JointRecord {
    std::shared_ptr<const JointSpec> spec;
};

struct RagdollRecord {
    std::vector<Handle> bodies;
};

// Four-byte members only: it is hashed as bytes, so it may have no padding.
struct CharacterMotion {
    Float3 wanted{};
    uint32_t jump_held = 0, jump_was_held = 0, crouch_held = 0;
    uint32_t exact = 0, has_facing = 0;
    float facing = 0;   // the heading that it turns to, if it has one, in place of the way that it goes
    Float3 run{};       // horizontal velocity under the character's own power
    Float3 inherited{}; // horizontal velocity of the platform it left, kept until it lands
    Float3 blocked{};   // the part of its horizontal velocity that something stopped in the last step
    float vertical = 0;
    float heading = 0;
    float coyote_left = 0, buffer_left = 0;
    uint32_t grounded = 0, crouched = 0, in_jump = 0;
    // The rest reports on the last step.
    uint32_t jumped = 0;
    float landing_speed = 0;
    Float3 velocity{};
    Float3 ground_velocity{};
    float step_offset = 0;
};

struct CharacterRecord {
    std::shared_ptr<const CharacterDesc> desc;
    BodyID id; // of the inner body, through which rays, sensors, props and other characters meet it
    uint32_t layer = 0;
    CharacterMotion motion;
};

using BodyPair = std::pair<BodyID, BodyID>; // the lower index first

inline BodyPair ordered(BodyID a, BodyID b) {
    return a.GetIndex() < b.GetIndex() ? BodyPair{a, b} : BodyPair{b, a};
}

struct ByIndex {
    bool operator()(const BodyPair& a, const BodyPair& b) const {
        const auto key = [](const BodyPair& p) {
            return std::tuple(p.first.GetIndex(), p.second.GetIndex(), p.first, p.second);
        };
        return key(a) < key(b);
    }
};

struct Touch {
    std::array<Handle, 2> things; // a sensor comes first
    bool sensor;
    int manifolds; // zero while the pair rests: Jolt forgets the contacts of sleeping bodies
};

struct Scene {
    Pool<BodyRecord> bodies{kBody, "body", "bodies"};
    Pool<JointRecord> joints{kJoint, "joint", "constraints"};
    Pool<CharacterRecord> characters{kCharacter, "character", "characters"};
    Pool<RagdollRecord> ragdolls{kRagdoll, "ragdoll", "ragdolls"};

    struct Running {
        LayerMasks masks{};
        // How often each Jolt body index has been used. Jolt orders contacts by ID, so IDs are state.
        std::vector<uint8_t> sequences;
        std::map<BodyPair, Touch, ByIndex> touching;
        std::set<BodyPair, ByIndex> resting;
        std::vector<BodyPair> passing;    // touches that Jolt did not see, each of which lasts for one step
        std::map<uint32_t, Pose> targets; // by body index: where a kinematic body is to be after the step
        std::set<uint32_t> steered;       // bodies whose velocity came from a target, and ends with it
    } running;
};

} // namespace cinder::physics

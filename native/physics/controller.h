#pragma once

#include "physics/overlaps.h"

namespace cinder::physics {

// Takes one character through a step: on the ground, in the air, and between them. All that it remembers is
// in the record.
//
// On a kinematic platform the character moves in the platform's frame, where the platform stands still and
// the rest of the world moves. Once the bodies have been stepped, follow() applies the platform's exact
// change of pose. Adding the platform's velocity instead would drift outward on anything that turns.
class Controller {
public:
    Controller(World& world, const CharacterRecord& record, Vec3 feet)
        : world_(world), capsule_(world, record, feet) {}

    void move(CharacterRecord&, float dt);                                // before the bodies are stepped
    void follow(CharacterRecord&, std::span<const Mover> fast, float dt); // after
    // Puts it there, and says whether it has ground to stand on.
    bool place(const CharacterRecord&, Vec3 feet);

    JPH::CharacterVirtual& jolt() { return capsule_.jolt(); }
    const Capsule& capsule() const { return capsule_; }

    Drive drive; // for the next move(), which clears it

private:
    void jump(CharacterRecord&, Vec3 underfoot);
    void push_off(CharacterRecord&, float speed, Vec3 underfoot);
    void walk(CharacterRecord&, float dt);
    void fly(CharacterRecord&, float dt);
    Vec3 ride(CharacterRecord&, const Mover&) const;
    Vec3 enter_frame_of(const JPH::Body*);
    const JPH::Body* platform() const;
    const JPH::Body* platform_below(Vec3 velocity, float dt) const;
    const JPH::Body* drive_carrier() const;
    Vec3 platform_velocity() const;

    World& world_;
    Capsule capsule_;
    // These last from move() to follow().
    Mover carrier_{};
};

} // namespace cinder::physics

#pragma once

#include "physics/capsule.h"

namespace cinder::physics {

// Takes one character through a step: on the ground, in the air, and between them. All that it remembers is
// in the record.
//
// On a kinematic platform the character moves in the platform's frame, where the platform stands still and
// the rest of the world moves. Once the bodies have been stepped, ride() applies the platform's exact change
// of pose. Adding the platform's velocity instead would drift outward on anything that turns.
class Controller {
public:
    Controller(World& world, const CharacterRecord& record, Vec3 feet)
        : world_(world), capsule_(world, record, feet) {}

    void move(CharacterRecord&, float dt); // before the bodies are stepped
    void ride(CharacterRecord&);           // after
    // Puts it there, and says whether it has ground to stand on.
    bool place(const CharacterRecord&, Vec3 feet);

    JPH::CharacterVirtual& jolt() { return capsule_.jolt(); }

private:
    void walk(CharacterRecord&, float dt);
    void fly(CharacterRecord&, float dt);
    const JPH::Body* platform() const;
    Vec3 platform_velocity() const;

    World& world_;
    Capsule capsule_;
    // These last from move() to ride().
    const JPH::Body* carrier_ = nullptr;
    Pose carrier_before_{};
};

} // namespace cinder::physics

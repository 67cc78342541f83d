#pragma once

#include "physics/scene.h"

#include <Jolt/Physics/Character/CharacterVirtual.h>

namespace cinder::physics {

// Moves one character on Jolt's CharacterVirtual. It keeps nothing between steps: all of that is in the
// record or in Jolt's saved state.
//
// On a kinematic platform the character moves in the platform's frame, where the platform stands still and
// the rest of the world moves. Once the bodies have been stepped, ride() applies the platform's exact change
// of pose. Adding the platform's velocity instead would drift outward on anything that turns.
class Controller final : JPH::CharacterContactListener {
public:
    Controller(World&, const CharacterRecord&, Vec3 position);

    void move(CharacterRecord&, float dt); // before the bodies are stepped
    void ride(CharacterRecord&);           // after
    // Finds out what is underfoot after the character was put somewhere.
    void settle(CharacterRecord&);

    JPH::CharacterVirtual& jolt() { return *character_; }

private:
    struct Floor {
        Vec3 point, normal;
    };

    void change_stance(CharacterRecord&);
    Vec3 platform_velocity() const;
    const JPH::Body* platform() const;
    void walk(CharacterRecord&, float dt);
    void fly(CharacterRecord&, float dt);
    void sweep(const CharacterRecord&, Vec3 velocity, float dt, float step_up, float step_down);
    void refresh_contacts(const CharacterRecord&);
    void lose_speed_to_walls(CharacterMotion&) const;
    bool has_footing(const CharacterRecord&) const;
    std::optional<Floor> floor_below(const CharacterRecord&) const;
    uint32_t mask(const CharacterRecord&) const;

    void OnAdjustBodyVelocity(const JPH::CharacterVirtual*, const JPH::Body&, Vec3& linear,
                              Vec3& angular) override;
    void OnContactAdded(const JPH::CharacterVirtual*, const BodyID&, const JPH::SubShapeID&, JPH::RVec3Arg,
                        JPH::Vec3Arg normal, JPH::CharacterContactSettings&) override;
    void OnContactPersisted(const JPH::CharacterVirtual*, const BodyID&, const JPH::SubShapeID&,
                            JPH::RVec3Arg, JPH::Vec3Arg normal, JPH::CharacterContactSettings&) override;

    World& world_;
    JPH::Ref<JPH::CharacterVirtual> character_;
    // Valid from move() to ride().
    const JPH::Body* carrier_ = nullptr;
    Pose carrier_before_{};
    Vec3 carried_ = Vec3::sZero();
    bool pushes_ = true;
};

} // namespace cinder::physics

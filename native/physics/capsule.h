#pragma once

#include "physics/scene.h"

#include <Jolt/Physics/Character/CharacterVirtual.h>

namespace cinder::physics {

struct Surface {
    Vec3 point, normal;
};

// One character's collision: Jolt's CharacterVirtual, and the probes that it lacks. It keeps nothing between
// steps that is not in Jolt's saved state.
class Capsule final : JPH::CharacterContactListener {
public:
    Capsule(World&, const CharacterRecord&, Vec3 feet);

    JPH::CharacterVirtual& jolt() { return *jolt_; }
    const JPH::CharacterVirtual& jolt() const { return *jolt_; }
    Vec3 feet() const { return jolt_->GetPosition(); }
    bool is_walkable(Vec3 normal) const { return !jolt_->IsSlopeTooSteep(normal); }

    // Renews the strength that it may spend on props. With no time, as between steps, it has none.
    void begin_step(float dt);
    // From now on `carrier` stands still, and everything else moves by minus its `velocity` here.
    void move_with(const JPH::Body* carrier, Vec3 velocity);

    // Jolt's ExtendedUpdate.
    void sweep(Vec3 velocity, float step_up, float step_down);
    void press_on_ground();
    // Puts it there, and finds out what it touches.
    void place(Vec3 feet);
    // False, and unchanged, if there is no room to stand.
    bool set_crouched(const CharacterDesc&, bool crouched);

    // How far it could rise or sink from there, at most `distance`, and what would stop it. Unlike Jolt's own
    // sweeps this includes the padding, so it does not slip past an edge that it would then be pushed off.
    std::pair<float, std::optional<Surface>> clearance(Vec3 feet, float distance) const;
    // The first surface straight below a point, if it is walkable.
    std::optional<Surface> floor_below(Vec3 from, float depth) const;

private:
    uint32_t mask() const;

    void OnAdjustBodyVelocity(const JPH::CharacterVirtual*, const JPH::Body&, Vec3& linear,
                              Vec3& angular) override;
    bool OnContactValidate(const JPH::CharacterVirtual*, const BodyID&, const JPH::SubShapeID&) override;
    void OnContactAdded(const JPH::CharacterVirtual*, const BodyID&, const JPH::SubShapeID&, JPH::RVec3Arg,
                        JPH::Vec3Arg normal, JPH::CharacterContactSettings&) override;
    void OnContactPersisted(const JPH::CharacterVirtual*, const BodyID&, const JPH::SubShapeID&,
                            JPH::RVec3Arg, JPH::Vec3Arg normal, JPH::CharacterContactSettings&) override;
    void OnContactSolve(const JPH::CharacterVirtual*, const BodyID&, const JPH::SubShapeID&, JPH::RVec3Arg,
                        JPH::Vec3Arg, JPH::Vec3Arg, const JPH::PhysicsMaterial*, JPH::Vec3Arg,
                        Vec3&) override;

    World& world_;
    const uint32_t layer_;
    const float radius_, strength_;
    float height_ = 0;
    JPH::Ref<JPH::CharacterVirtual> jolt_;

    // These last for one step.
    float dt_ = 0;
    const JPH::Body* carrier_ = nullptr;
    Vec3 carried_ = Vec3::sZero();
    std::vector<std::pair<const JPH::Body*, Float3>> pushed_; // with the velocity that each had before
};

} // namespace cinder::physics

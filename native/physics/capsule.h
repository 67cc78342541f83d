#pragma once

#include "physics/scene.h"

#include <Jolt/Physics/Character/CharacterVirtual.h>

namespace cinder::physics {

// Jolt keeps its shape this far from everything. The shape is smaller by as much, so that the character is as
// wide and as tall as its settings say.
constexpr float kPadding = 0.02f;
// The upward part of the normal of ground that has no downhill.
constexpr float kLevel = 0.999999f;
// Jolt sees what is coming at it only from this near.
constexpr float kForesight = 0.1f;

struct Surface {
    Vec3 point, normal;
    BodyID body{};
};

// One character's collision: Jolt's CharacterVirtual, and the probes that it lacks. It keeps nothing between
// steps that is not in Jolt's saved state.
class Capsule final : JPH::CharacterContactListener {
public:
    Capsule(World&, const CharacterRecord&, Vec3 feet);

    JPH::CharacterVirtual& jolt() { return *jolt_; }
    const JPH::CharacterVirtual& jolt() const { return *jolt_; }
    Vec3 feet() const { return jolt_->GetPosition(); }
    float height() const { return height_; }
    float radius() const { return radius_; }
    bool is_walkable(Vec3 normal) const { return !jolt_->IsSlopeTooSteep(normal); }

    // Renews the strength that it may spend on props. With no time, as between steps, it has none.
    void begin_step(float dt);
    // From now on `carrier` stands still, and everything else moves by minus its `velocity` here.
    void move_with(const JPH::Body* carrier, Vec3 velocity);

    // Moves it for one step, sliding along what it meets, but not up a slope that is too steep.
    void sweep(Vec3 velocity);
    // The same from another place, which spares finding out first what it touches there.
    void sweep_from(Vec3 feet, Vec3 velocity);
    // Like a sweep through the air, but walkable ground ends a fall rather than turning it downhill.
    void glide(Vec3 velocity);
    // Slides it along by `distance`, through `mover` and with everything else standing still.
    void shove(Vec3 distance, const JPH::Body& mover);
    void press_on_ground();
    // Tells the world's events of the props that it touched in this step, going at `velocity`.
    void report_touches(Vec3 velocity) const;
    // Puts it there, and finds out what it touches.
    void place(Vec3 feet);
    // False, and unchanged, if there is no room to stand.
    bool set_crouched(const CharacterDesc&, bool crouched);

    // How far it could rise or sink from there, at most `distance`, and what would stop it. Unlike Jolt's own
    // sweeps this includes the padding, so it does not slip past an edge that it would then be pushed off.
    std::pair<float, std::optional<Surface>> clearance(Vec3 feet, float distance) const;
    // What it overlaps there or nearly does, other than props and characters. Each plane passes through the
    // nearest place, measured from `feet`, where it would only touch.
    std::vector<JPH::Plane> planes_around(Vec3 feet) const;
    // The first surface straight below a point, if it is walkable.
    std::optional<Surface> floor_below(Vec3 from, float depth) const;

    uint32_t mask() const;

private:
    struct Prop {
        const JPH::Body* body;
        JPH::SubShapeID part;
        Vec3 point, normal;            // from the character to the prop
        Vec3 velocity, point_velocity; // before it was pushed
    };

    const JPH::BroadPhaseLayerFilter& trees() const;
    void slide(Vec3 velocity, const JPH::BodyFilter&);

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
    bool gliding_ = false, shoved_ = false;
    std::vector<Prop> pushed_;
};

} // namespace cinder::physics

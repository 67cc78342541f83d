// What wakes bodies, and what keeps them awake.
#include "physics/world.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

namespace cinder::physics {
namespace {

template <class Visit>
void for_each_near(World& world, const JPH::Body& body, const JPH::BroadPhaseLayerFilter& phases,
                   Visit visit) {
    JPH::AABox bounds = body.GetWorldSpaceBounds();
    bounds.ExpandBy(Vec3::sReplicate(0.05f));
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> nearby;
    world.system.GetBroadPhaseQuery().CollideAABox(bounds, nearby, phases);
    // The broad phase's boxes only grow until it is rebuilt, so they also cover where a body was before a
    // restore. Who wakes must not depend on that.
    for (const BodyID id : nearby.mHits)
        if (world.find(id)->GetWorldSpaceBounds().Overlaps(bounds))
            visit(*world.find(id));
}

// The timer is part of the state that takes hash, so it is left alone until it is about to run out.
void keep_awake(World& world, JPH::Body& body, float dt) {
    const float last_moment = world.system.GetPhysicsSettings().mTimeBeforeSleep - 1.01f * dt;
    if (!body.IsActive())
        world.bodies().ActivateBody(body.GetID());
    else if (body.GetMotionProperties()->AccumulateSleepTime(0, last_moment) == JPH::ECanSleep::CanSleep)
        body.ResetSleepTimer();
}

} // namespace

void wake_around(World& world, const JPH::Body& body) {
    for_each_near(world, body, {}, [&](const JPH::Body& near) { world.bodies().ActivateBody(near.GetID()); });
}

void wake_sleepers_around(World& world, const JPH::Body& body) {
    for_each_near(world, body, JPH::SpecifiedBroadPhaseLayerFilter(JPH::BroadPhaseLayer(1)),
                  [&](const JPH::Body& near) {
                      if (!near.IsActive() && (near.IsDynamic() || body.IsSensor()))
                          world.bodies().ActivateBody(near.GetID());
                  });
}

void wake_all(World& world) {
    world.scene.bodies.for_each([&](Handle, BodyRecord& record) {
        if (record.desc->motion == Motion::Dynamic)
            world.bodies().ActivateBody(record.id);
    });
}

void keep_driven_bodies_awake(World& world, float dt) {
    for (const BodyID id : world.awake_bodies())
        if (JPH::Body& body = *world.find(id); body.IsKinematic() && is_moving(body))
            keep_awake(world, body, dt);
    world.scene.joints.for_each([&](Handle joint, const JointRecord& record) {
        if (!is_driving(world, joint))
            return;
        for (const Handle handle : {record.spec->body, record.spec->other})
            if (handle && world.body(handle).IsDynamic())
                keep_awake(world, world.body(handle), dt);
    });
}

} // namespace cinder::physics

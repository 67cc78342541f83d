#include "physics/seams.h"
#include "physics/world.h"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/EstimateCollisionResponse.h>

namespace cinder::physics {

JPH::ValidateResult ContactCollector::OnContactValidate(const JPH::Body& a, const JPH::Body& b,
                                                        JPH::RVec3Arg base,
                                                        const JPH::CollideShapeResult& hit) {
    if (!world_.uncolliding.empty() &&
        world_.uncolliding.contains(std::minmax(world_.thing_of(a), world_.thing_of(b))))
        return JPH::ValidateResult::RejectAllContactsForThisBodyPair;
    // Jolt always passes a static body second.
    if (!b.IsStatic() || b.IsSensor())
        return JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
    const Vec3 normal = -hit.mPenetrationAxis.NormalizedOr(Vec3::sZero());
    return is_buried_edge(world_, a, b, hit.mSubShapeID2, base + hit.mContactPointOn2, normal)
               ? JPH::ValidateResult::RejectContact
               : JPH::ValidateResult::AcceptContact;
}

void ContactCollector::OnContactAdded(const JPH::Body& a, const JPH::Body& b,
                                      const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
    const Vec3 normal = manifold.mWorldSpaceNormal;
    const auto count = manifold.mRelativeContactPointsOn1.size();
    Vec3 centre = Vec3::sZero();
    float speed = 0, impulse = 0;
    for (JPH::uint i = 0; i < count; ++i) {
        const Vec3 point = manifold.GetWorldSpaceContactPointOn2(i);
        centre += point / float(count);
        speed = std::max(speed, (a.GetPointVelocity(point) - b.GetPointVelocity(point)).Dot(normal));
    }
    if ((centre * 0).IsNaN()) // a body that the solver lost in an earlier substep, which "touches" everything
        return;
    if (speed > 0 && !settings.mIsSensor && (a.IsDynamic() || b.IsDynamic())) {
        // The solver has not run yet. A few rounds are close enough to set the loudness of a sound.
        JPH::CollisionEstimationResult estimate;
        JPH::EstimateCollisionResponse(a, b, manifold, estimate, settings.mCombinedFriction,
                                       settings.mCombinedRestitution, 1.0f, 4);
        for (const auto& each : estimate.mImpulses)
            impulse += each.mContactImpulse;
    }
    add(a.GetID(), {ordered(a.GetID(), b.GetID()),
                    {part_of(a, manifold.mSubShapeID1), part_of(b, manifold.mSubShapeID2)},
                    from_jolt(centre),
                    from_jolt(normal),
                    speed,
                    impulse});
}

void ContactCollector::add_touch(BodyID character, const JPH::Body& body, JPH::SubShapeID part, Vec3 point,
                                 Vec3 normal, float speed, float impulse) {
    passing_.push_back(ordered(character, body.GetID()));
    add(character,
        {passing_.back(), {0, part_of(body, part)}, from_jolt(point), from_jolt(normal), speed, impulse});
}

void ContactCollector::keep_touch(BodyID character, BodyID body) {
    if (const BodyPair pair = ordered(character, body); world_.scene.running.touching.contains(pair))
        add_passing(pair);
}

void ContactCollector::add_passing(BodyPair pair) {
    passing_.push_back(pair);
    added_.push_back({pair, {}, {}, {}, 0, 0});
}

// Its parts and normal are given with `first` first.
void ContactCollector::add(BodyID first, Added added) {
    if (added.pair.first != first) {
        std::swap(added.parts[0], added.parts[1]);
        added.normal = from_jolt(-to_jolt(added.normal));
    }
    const std::lock_guard lock(mutex_);
    added_.push_back(added);
}

void ContactCollector::OnContactRemoved(const JPH::SubShapeIDPair& pair) {
    const std::lock_guard lock(mutex_);
    removed_.push_back(ordered(pair.GetBody1ID(), pair.GetBody2ID()));
}

bool ContactCollector::has_room() {
    if (published_ == world_.max_events) {
        ++world_.dropped_events;
        return false;
    }
    ++published_;
    return true;
}

void ContactCollector::publish(const Crossings& crossings) {
    auto& running = world_.scene.running;
    world_.last_events = {};
    published_ = 0;
    publish_begun();
    for (const BodyPair& pair : crossings.find())
        if (!running.touching.contains(pair))
            add_passing(pair);
    publish_begun();
    removed_.insert(removed_.end(), running.passing.begin(), running.passing.end());
    running.passing = std::exchange(passing_, {});
    publish_ended();
    publish_sleep();
}

void ContactCollector::publish_begun() {
    // Of a pair's manifolds the hardest comes first, and speaks for it.
    std::ranges::sort(added_, [](const Added& a, const Added& b) {
        if (a.pair != b.pair)
            return ByIndex{}(a.pair, b.pair);
        return std::tie(a.speed, a.impulse, a.point, a.normal, a.parts) >
               std::tie(b.speed, b.impulse, b.point, b.normal, b.parts);
    });
    auto& running = world_.scene.running;
    Events& out = world_.last_events;
    for (const Added& each : added_) {
        const auto [found, is_new] = running.touching.try_emplace(each.pair);
        Touch& touch = found->second;
        ++touch.manifolds;
        if (!is_new)
            continue;
        touch.things = {world_.thing_at(each.pair.first), world_.thing_at(each.pair.second)};
        touch.sensor = world_.find(each.pair.first)->IsSensor();
        if (!touch.sensor && world_.find(each.pair.second)->IsSensor()) {
            std::swap(touch.things[0], touch.things[1]);
            touch.sensor = true;
        }
        if (!has_room())
            continue;
        if (touch.sensor) {
            out.entered.push(touch.things);
            continue;
        }
        out.begun.push(touch.things);
        out.parts.push(each.parts);
        out.points.push(each.point);
        out.normals.push(each.normal);
        out.speeds.push(each.speed);
        out.impulses.push(each.impulse);
    }
    added_.clear();
}

void ContactCollector::publish_ended() {
    auto& running = world_.scene.running;
    for (const BodyPair& pair : removed_)
        if (const auto found = running.touching.find(pair); found != running.touching.end())
            if (--found->second.manifolds <= 0)
                running.resting.insert(pair);
    removed_.clear();

    // Only a body that was awake for the whole step is sure to have been tested for contacts.
    const auto was_tested = [&](BodyID id, Handle thing) {
        return kind_of(thing) == kCharacter ||
               (world_.find(id)->IsActive() && world_.scene.bodies[thing].awake);
    };
    for (auto pair = running.resting.begin(); pair != running.resting.end();) {
        const auto found = running.touching.find(*pair);
        const Touch& touch = found->second;
        if (touch.manifolds <= 0) {
            const Handle a = world_.thing_at(pair->first), b = world_.thing_at(pair->second);
            if (a && b && !was_tested(pair->first, a) && !was_tested(pair->second, b)) {
                ++pair;
                continue;
            }
            if (has_room())
                (touch.sensor ? world_.last_events.left : world_.last_events.ended).push(touch.things);
            running.touching.erase(found);
        }
        pair = running.resting.erase(pair);
    }
}

void ContactCollector::publish_sleep() {
    world_.scene.bodies.for_each([&](Handle handle, BodyRecord& record) {
        const bool awake = world_.find(record.id)->IsActive();
        if (awake != record.awake && has_room())
            (awake ? world_.last_events.woke : world_.last_events.slept).push(handle);
        record.awake = awake;
    });
}

} // namespace cinder::physics

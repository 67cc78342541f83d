// Hit volumes: what they touch, and how they push it.
#include "physics/locomotion.h"
#include "physics/world.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

namespace cinder::physics {
namespace {

using Touched = std::vector<std::pair<const JPH::Body*, Vec3>>;

// Each dynamic body or character in the ball that no scenery hides from the attacker, with a point on it.
Touched touched_by(World& world, const Strike& strike, const Capsule& attacker) {
    JPH::SphereShape ball(strike.radius);
    ball.SetEmbedded();
    const Vec3 centre = to_jolt(strike.centre), waist = attacker.feet() + Vec3(0, attacker.height() / 2, 0);
    JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> found;
    world.queries().CollideShape(&ball, Vec3::sOne(), JPH::Mat44::sTranslation(centre), {}, centre, found,
                                 JPH::SpecifiedBroadPhaseLayerFilter(JPH::BroadPhaseLayer(1)),
                                 InMask(attacker.mask()),
                                 OtherBodies(attacker.jolt().GetInnerBodyID(), false));
    std::ranges::sort(found.mHits, {}, [](const JPH::CollideShapeResult& hit) {
        return std::pair(hit.mBodyID2.GetIndex(), hit.mSubShapeID2.GetValue());
    });
    const auto in_sight = [&](Vec3 point) {
        JPH::RayCastResult hit;
        return !world.queries().CastRay({waist, point - waist}, hit, {}, InMask(attacker.mask()),
                                        Scenery(world.max_characters));
    };
    Touched touched;
    for (const JPH::CollideShapeResult& hit : found.mHits) {
        const JPH::Body* body = world.find(hit.mBodyID2);
        const Vec3 point = centre + hit.mContactPointOn2;
        if ((body->IsDynamic() || kind_of(world.thing_of(*body)) == kCharacter) &&
            (in_sight(point) || in_sight(body->GetCenterOfMassPosition())))
            touched.emplace_back(body, point);
    }
    return touched;
}

// A ragdoll is struck as one thing, under its first body.
std::vector<Handle> parts_of(World& world, Handle thing) {
    const Handle ragdoll = kind_of(thing) == kBody ? world.scene.bodies[thing].ragdoll : 0;
    return ragdoll ? world.scene.ragdolls[ragdoll].bodies : std::vector{thing};
}

void push(World& world, Handle thing, Vec3 velocity, float attacker_mass) {
    if (kind_of(thing) == kCharacter) {
        const CharacterMotion& motion = world.scene.characters[thing].motion;
        const Vec3 kept = motion.grounded ? to_jolt(motion.ground_velocity)
                                          : Vec3(0, velocity.GetY() > 0 ? 0 : motion.vertical, 0);
        return launch_character(world, thing, from_jolt(kept + velocity), false);
    }
    // What is heavier than the attacker moves the less for it.
    if (const JPH::Body& body = world.body(thing); body.IsDynamic()) {
        const float mass = std::min(1 / body.GetMotionProperties()->GetInverseMass(), attacker_mass);
        push_body(world, thing, Push::Impulse, from_jolt(velocity * mass), {});
    }
}

} // namespace

std::tuple<Records<Struck>, Records<Struck>> strike(World& world, const Records<Strike>& strikes,
                                                    const Records<Struck>& earlier) {
    balance_broad_phase(world);
    Records<Struck> now, all;
    for (uint32_t i = 0; i < strikes.size(); ++i) {
        const Strike& each = strikes[i];
        const CharacterRecord& record = world.scene.characters[each.attacker];
        const Capsule& attacker = world.controllers[index_of(each.attacker)]->capsule();
        std::set<Handle> spent;
        for (const Struck& old : earlier)
            if (!each.is_new && old.attacker == each.attacker && old.slot == each.slot) {
                spent.insert(old.thing);
                all.push_back(old);
            }
        const Vec3 ahead(-JPH::Sin(record.motion.heading), 0, -JPH::Cos(record.motion.heading));
        for (const auto& [body, point] : touched_by(world, each, attacker)) {
            const std::vector<Handle> parts = parts_of(world, world.thing_of(*body));
            if (!spent.insert(parts.front()).second)
                continue;
            const Vec3 away =
                horizontal(body->GetCenterOfMassPosition() - attacker.feet()).NormalizedOr(ahead);
            if (each.push > 0 || each.lift > 0)
                for (const Handle part : parts)
                    push(world, part, away * each.push + Vec3(0, each.lift, 0), record.desc->mass);
            now.push_back({each.attacker, parts.front(), each.slot, i, from_jolt(point)});
            all.push_back(now.back());
        }
    }
    return {std::move(now), std::move(all)};
}

} // namespace cinder::physics

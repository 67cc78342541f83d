// Finds the wall or the ledge that a character is at. It changes nothing.
#include "physics/locomotion.h"
#include "physics/stride.h"
#include "physics/world.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace cinder::physics {
namespace {

constexpr float kMostWallTilt = 0.35f; // the upward part of its normal: about 20 degrees
constexpr float kOverLedge = 0.02f;

Vec3 up(float height) { return {0, height, 0}; }

class Senses {
public:
    Senses(World& world, const CharacterDesc& desc, const Capsule& capsule)
        : world_(world), desc_(desc), capsule_(capsule), feet_(capsule.feet()) {}

    Wall wall() const {
        JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> found;
        const auto& jolt = capsule_.jolt();
        jolt.CheckCollision(feet_, Quat::sIdentity(), Vec3::sZero(), kForesight, jolt.GetShape(), feet_,
                            found, {}, InMask(capsule_.mask()), Scenery(world_.max_characters), {});
        // Ties go by ID, since the broad phase's order is not the same on every run.
        std::ranges::sort(found.mHits, {}, [](const JPH::CollideShapeResult& hit) {
            return std::tuple(-hit.mPenetrationDepth, hit.mBodyID2, hit.mSubShapeID2.GetValue());
        });
        // A rail or a kerb touches it too. A wall is there at its waist.
        const float length = desc_.radius + kForesight + kMostWallTilt * capsule_.height() / 2;
        for (const JPH::CollideShapeResult& hit : found.mHits) {
            const Vec3 way = horizontal(hit.mPenetrationAxis).NormalizedOr(Vec3::sZero());
            if (way == Vec3::sZero())
                continue;
            const auto face = ray(feet_ + up(capsule_.height() / 2), way * length);
            if (face && std::abs(face->normal.GetY()) < kMostWallTilt)
                return wall_at(*face);
        }
        return {};
    }

    Ledge ledge(Vec3 way, float reach) const {
        for (const float beyond : {0.04f, 0.12f, 0.24f, 0.36f}) {
            const Vec3 over = feet_ + way * (desc_.radius + beyond) + up(reach + 0.001f);
            const auto top = ray(over, -up(std::max(reach - desc_.radius / 2, 0.001f)));
            if (top && capsule_.is_walkable(top->normal))
                if (const auto found = ledge_below(*top, way))
                    return *found;
        }
        return {};
    }

private:
    std::optional<Ledge> ledge_below(const Surface& top, Vec3 way) const {
        const float height = top.point.GetY() - feet_.GetY(), radius = desc_.radius;
        const auto face = face_below(top, way);
        if (!face)
            return {};
        const Vec3 ahead = -horizontal(face->normal).Normalized();
        // Stairs and kerbs are for walking up.
        const Vec3 before = horizontal(face->point) - ahead * 0.05f + up(top.point.GetY());
        const auto tread = ray(before, -up(highest_step(desc_) + 0.05f));
        if (ahead.Dot(way) < 0.5f || (tread && capsule_.is_walkable(tread->normal)))
            return {};
        const float to_face = std::max(radius, (face->point - feet_).Dot(ahead));
        // It ends a whole radius past the edge, or on the middle of a wall that is thinner than that.
        for (const float past : {radius, radius / 2, radius / 6}) {
            const Vec3 end = feet_ + ahead * (to_face + past);
            const auto floor = ray(end + up(height + 2 * radius), -up(3 * radius));
            if (!floor || !capsule_.is_walkable(floor->normal))
                continue;
            const float stands = floor->point.GetY() - feet_.GetY() + radius * (1 / floor->normal.GetY() - 1);
            const float lift = std::max(stands, height) + kOverLedge;
            if (is_clear(feet_ - ahead * 0.005f, up(lift)) && is_clear(feet_ + up(lift), end - feet_))
                return Ledge{wall_at(*face), height, lift, to_face - radius, radius + past, lift - stands};
        }
        return {};
    }

    std::optional<Surface> face_below(const Surface& top, Vec3 way) const {
        // The deeper ray is for a top that slopes up from its edge.
        for (const float depth : {0.03f, 0.3f}) {
            const Vec3 from = horizontal(feet_) + up(top.point.GetY() - depth);
            const auto face = ray(from, way * (horizontal(top.point - feet_).Length() + 0.01f));
            if (face && !capsule_.is_walkable(face->normal) && std::abs(face->normal.GetY()) < 0.9f)
                return face;
        }
        return {};
    }

    // From inside a body it finds nothing.
    std::optional<Surface> ray(Vec3 from, Vec3 along) const {
        const JPH::RRayCast cast(from, along);
        JPH::RayCastResult hit;
        if (!world_.queries().CastRay(cast, hit, {}, InMask(capsule_.mask()),
                                      Scenery(world_.max_characters)) ||
            hit.mFraction <= 0)
            return {};
        const Vec3 point = cast.GetPointOnRay(hit.mFraction);
        const Vec3 normal = world_.find(hit.mBodyID)->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point);
        return Surface{point, normal.Dot(along) > 0 ? -normal : normal, hit.mBodyID};
    }

    bool is_clear(Vec3 feet, Vec3 along) const {
        const JPH::RShapeCast cast(capsule_.jolt().GetShape(), Vec3::sOne(),
                                   JPH::Mat44::sTranslation(feet + up(capsule_.height() / 2)), along);
        JPH::ShapeCastSettings settings;
        settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
        JPH::AnyHitCollisionCollector<JPH::CastShapeCollector> found;
        world_.queries().CastShape(cast, settings, feet, found, {}, InMask(capsule_.mask()),
                                   Scenery(world_.max_characters));
        return !found.HadHit();
    }

    Wall wall_at(const Surface& face) const {
        const JPH::Body& body = *world_.find(face.body);
        return {world_.thing_of(body), from_jolt(horizontal(face.normal).Normalized()),
                body.GetPointVelocity(face.point).GetY()};
    }

    World& world_;
    const CharacterDesc& desc_;
    const Capsule& capsule_;
    const Vec3 feet_;
};

} // namespace

Records<Surroundings> sense(World& world, Handles handles, const Records<Probe>& probes, float dt) {
    require(probes.size() == handles.size(), "give one probe for each character");
    balance_broad_phase(world);
    Records<Surroundings> all;
    for (size_t i = 0; i < handles.size(); ++i) {
        const Probe& probe = probes[i];
        const CharacterRecord& record = world.scene.characters[handles[i]];
        const Senses senses(world, *record.desc, world.controllers[index_of(handles[i])]->capsule());
        CharacterMotion motion = record.motion;
        motion.jump_held = probe.jump;
        const bool can_push_off = motion.grounded || motion.coyote_left > dt;
        const bool has_carrier = probe.carrier && contains(world, probe.carrier);
        all.push_back(
            {.travel = from_jolt(to_jolt(motion.run) - to_jolt(motion.blocked)),
             .vertical = motion.vertical,
             .gravity = rising_gravity(*record.desc),
             .can_push_off = can_push_off,
             .would_jump = starts_jump(*record.desc, motion, {}, dt),
             .has_carrier = has_carrier,
             .carrier_spin = has_carrier ? world.body(probe.carrier).GetAngularVelocity().GetY() : 0,
             .wall = probe.for_wall && !motion.grounded ? senses.wall() : Wall{},
             .ledge = probe.reach > 0 ? senses.ledge(to_jolt(probe.way), probe.reach) : Ledge{}});
    }
    return all;
}

} // namespace cinder::physics

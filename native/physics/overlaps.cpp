#include "physics/overlaps.h"

#include "physics/world.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>

namespace cinder::physics {
namespace {

constexpr float kOverlap = 0.0015f; // any less is within Jolt's own tolerance
constexpr float kRounding = 1e-5f;

float deepest(std::span<const JPH::Plane> planes) {
    float depth = 0;
    for (const JPH::Plane& plane : planes)
        depth = std::max(depth, -plane.GetConstant());
    return depth;
}

// The shortest move that ends in front of every plane, if there is one, by Hildreth's method.
std::optional<Vec3> way_out(std::span<const JPH::Plane> planes) {
    constexpr int kRounds = 1000; // enough for faces that are 6 degrees from parallel
    std::vector<float> pushes(planes.size());
    Vec3 moved = Vec3::sZero();
    for (int round = 0; round < kRounds; ++round) {
        float unsettled = 0;
        for (size_t i = 0; i < planes.size(); ++i) {
            const float more = std::max(-planes[i].SignedDistance(moved), -pushes[i]);
            pushes[i] += more;
            moved += planes[i].GetNormal() * more;
            unsettled = std::max(unsettled, std::abs(more));
        }
        if (unsettled < kRounding)
            return moved;
    }
    return {};
}

// The furthest that any point of a body goes, for a change of pose about its origin.
float reach_of(const JPH::Body& body, float distance, float angle) {
    const JPH::AABox bounds = body.GetShape()->GetLocalBounds();
    const Vec3 corner = Vec3::sMax(bounds.mMin.Abs(), bounds.mMax.Abs());
    return distance + angle * (corner.Length() + body.GetShape()->GetCenterOfMass().Length());
}

float angle_between(Quat a, Quat b) {
    return 2 * JPH::ASin(std::min(1.0f, (a * b.Conjugated()).GetXYZ().Length()));
}

// Of the hits that a cast would end up behind, the one that it meets first.
struct FirstAhead final : JPH::CastShapeCollector {
    explicit FirstAhead(Vec3 way) : travel(way) {}
    void AddHit(const JPH::ShapeCastResult& hit) override {
        const Vec3 normal = -hit.mPenetrationAxis.NormalizedOr(Vec3::sZero());
        const float depth = -travel.Dot(normal) * (1 - hit.mFraction);
        if (depth < kOverlap || hit.mFraction >= fraction)
            return;
        fraction = hit.mFraction;
        push = normal * (depth + hit.mPenetrationDepth + kPadding);
    }

    Vec3 travel, push = Vec3::sZero();
    float fraction = 1;
};

// How far a capsule that came by `travel` must now move, to be on the side of the mover where it began.
Vec3 push_from(const Mover& mover, const JPH::CharacterVirtual& capsule, Vec3 travel) {
    constexpr float kStraightTurn = 0.1f; // radians: the widest arc that is taken as a line
    constexpr int kMostPushes = 3;        // as from the floor and two walls of a cabin
    const JPH::Body& body = *mover.body;
    const Pose& before = mover.before;
    const auto pose_at = [&](float time) {
        return JPH::Mat44::sRotationTranslation(before.rotation.SLERP(body.GetRotation(), time),
                                                before.position +
                                                    (body.GetPosition() - before.position) * time)
            .PreTranslated(body.GetShape()->GetCenterOfMass());
    };
    JPH::ShapeCastSettings settings;
    settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
    settings.mUseShrunkenShapeAndConvexRadius = settings.mReturnDeepestPoint = true;

    const Vec3 goal = capsule.GetCenterOfMassPosition();
    const float parts = 1 + std::floor(angle_between(body.GetRotation(), before.rotation) / kStraightTurn);
    Vec3 centre = goal - travel;
    for (float part = 0; part < parts; ++part) {
        const JPH::Mat44 from = pose_at(part / parts), to = pose_at((part + 1) / parts);
        Vec3 next = centre + travel / parts;
        for (int pushes = 0; pushes < kMostPushes; ++pushes) {
            // The capsule's way as the body sees it, with the body where it ends.
            const Vec3 start = to * (from.InversedRotationTranslation() * centre);
            FirstAhead first(next - start);
            const JPH::ShapeCast cast(capsule.GetShape(), Vec3::sOne(), JPH::Mat44::sIdentity(),
                                      first.travel);
            JPH::CollisionDispatch::sCastShapeVsShapeWorldSpace(cast, settings, body.GetShape(), Vec3::sOne(),
                                                                {}, to.PostTranslated(-start), {}, {}, first);
            if (first.fraction == 1)
                break;
            next += first.push;
        }
        centre = next;
    }
    return centre - goal;
}

// What stands in the way of a capsule that is carried by `travel`, in a fixed order.
std::vector<Mover> scenery_passed(World& world, const Capsule& capsule, const JPH::AABox& path) {
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    world.system.GetBroadPhaseQuery().CollideAABox(path, near, {}, InMask(capsule.mask()));
    std::ranges::sort(near.mHits, std::less());
    std::vector<Mover> found;
    for (const BodyID id : near.mHits)
        if (const JPH::Body& body = *world.find(id);
            !body.IsDynamic() && !body.IsSensor() && kind_of(world.thing_of(body)) == kBody)
            found.push_back({&body, {body.GetPosition(), body.GetRotation()}});
    return found;
}

} // namespace

std::vector<Mover> fast_movers(World& world, float dt) {
    std::vector<Mover> fast;
    for (const BodyID id : world.awake_bodies()) {
        const JPH::Body& body = *world.find(id);
        if (!body.IsKinematic() || body.IsSensor() || !is_moving(body))
            continue;
        const float reach =
            reach_of(body, body.GetLinearVelocity().Length(), body.GetAngularVelocity().Length()) * dt;
        if (reach > kForesight)
            fast.push_back({&body, {body.GetPosition(), body.GetRotation()}, reach});
    }
    std::ranges::sort(fast, std::less(), [](const Mover& mover) { return mover.body->GetID(); });
    return fast;
}

// A snapshot keeps only the contacts that had a collision.
bool may_overlap(const Capsule& capsule) {
    return std::ranges::any_of(capsule.jolt().GetActiveContacts(), [](const auto& contact) {
        return contact.mHadCollision && contact.mDistance < -kOverlap &&
               contact.mMotionTypeB != JPH::EMotionType::Dynamic;
    });
}

std::optional<Vec3> free_place(const Capsule& capsule) {
    constexpr int kMostMoves = 16;
    Vec3 feet = capsule.feet();
    for (int moves = 0; moves < kMostMoves; ++moves) {
        const std::vector<JPH::Plane> planes = capsule.planes_around(feet);
        if (deepest(planes) < (moves ? kOverlap / 4 : kOverlap))
            return feet;
        const std::optional<Vec3> way = way_out(planes);
        if (!way)
            break;
        // No further than it has looked, or it could pass through something.
        feet += *way * std::min(1.0f, kForesight / way->Length());
    }
    return {};
}

bool make_way(World& world, Capsule& capsule, Vec3 start, std::span<const Mover> fast,
              const JPH::Body* carrier) {
    const bool carried_fast = !capsule.feet().IsClose(start, JPH::Square(kForesight));
    if (fast.empty() && !carried_fast)
        return false;
    JPH::AABox path = world.find(capsule.jolt().GetInnerBodyID())->GetWorldSpaceBounds(), began = path;
    began.Translate(start - capsule.feet());
    path.Encapsulate(began);

    std::vector<Mover> movers;
    for (const Mover& mover : fast) {
        JPH::AABox bounds = mover.body->GetWorldSpaceBounds();
        bounds.ExpandBy(Vec3::sReplicate(mover.reach));
        if (bounds.Overlaps(path) && InMask(capsule.mask()).ShouldCollide(mover.body->GetObjectLayer()))
            movers.push_back(mover);
    }
    // Last, since it is better that a mover passes through the character than that a wall does.
    if (carried_fast)
        for (const Mover& still : scenery_passed(world, capsule, path))
            if (std::ranges::count(fast, still.body, &Mover::body) == 0)
                movers.push_back(still);

    bool moved = false;
    for (const Mover& mover : movers) {
        if (mover.body == carrier)
            continue;
        const Vec3 push = push_from(mover, capsule.jolt(), capsule.feet() - start);
        if (push.Length() < kPadding)
            continue;
        capsule.shove(push, *mover.body);
        moved = true;
    }
    return moved;
}

} // namespace cinder::physics

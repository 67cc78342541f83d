#include "physics/world.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace cinder::physics {
namespace {

struct Filters {
    Filters(World& world, Filter filter)
        : layers(filter.mask), bodies(world.id_of(filter.ignore), filter.sensors, filter.dynamic),
          trees(trees_for(world, filter.mask)) {
        balance_broad_phase(world);
    }
    InMask layers;
    OtherBodies bodies;
    const JPH::BroadPhaseLayerFilter& trees;
};

void push_hit(Hits& hits, Handle thing, uint32_t part, float distance, Vec3 point, Vec3 normal) {
    hits.things.push(thing);
    hits.parts.push(part);
    hits.distances.push(distance);
    hits.points.push(from_jolt(point));
    hits.normals.push(from_jolt(normal));
}

struct Ray {
    Ray() = default;
    Ray(Vec3 origin, Vec3 way, float length) : cast(origin, way * length), direction(way), distance(length) {}

    JPH::RayCast cast;
    Vec3 direction;
    float distance = 0;
    JPH::RayCastResult hit;
    const JPH::Body* body = nullptr;
};

// Jolt's own narrow phase locks each candidate and takes a reference to its shape, for the sake of other
// threads. The world's mutex keeps those out already.
struct NearestBody final : JPH::RayCastBodyCollector {
    NearestBody(World& in, const OtherBodies& only, Ray& along) : world(in), filter(only), ray(along) {}

    void AddHit(const JPH::BroadPhaseCastResult& candidate) override {
        const JPH::Body* body = world.find(candidate.mBodyID);
        if (!body || !filter.ShouldCollide(candidate.mBodyID) || !filter.ShouldCollideLocked(*body))
            return;
        const JPH::RayCast local = ray.cast.Transformed(body->GetInverseCenterOfMassTransform());
        if (body->GetShape()->CastRay(local, {}, ray.hit)) {
            ray.body = body;
            UpdateEarlyOutFraction(ray.hit.mFraction);
        }
    }

    World& world;
    const OtherBodies& filter;
    Ray& ray;
};

void trace(World& world, const Filters& filters, Ray& ray) {
    NearestBody nearest(world, filters.bodies, ray);
    world.system.GetBroadPhaseQuery().CastRay(ray.cast, nearest, filters.trees, filters.layers);
}

void push_hit(Hits& hits, const World& world, const Ray& ray) {
    if (!ray.body)
        return push_hit(hits, 0, 0, INFINITY, ray.cast.GetPointOnRay(1), Vec3::sZero());
    const float fraction = ray.hit.mFraction;
    const Vec3 point = ray.cast.GetPointOnRay(fraction);
    // A ray that starts inside a body has no surface to report, and one may hit a mesh from behind.
    const Vec3 normal =
        fraction > 0 ? ray.body->GetWorldSpaceSurfaceNormal(ray.hit.mSubShapeID2, point) : -ray.direction;
    push_hit(hits, world.thing_of(*ray.body), part_of(*ray.body, ray.hit.mSubShapeID2),
             fraction * ray.distance, point, normal.Dot(ray.direction) > 0 ? -normal : normal);
}

// Jolt also reports a triangle that the shape starts on and is leaving.
struct FirstInTheWay final : JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> {
    explicit FirstInTheWay(Vec3 way) : direction(way) {}
    void AddHit(const JPH::ShapeCastResult& hit) override {
        JPH::SubShapeID rest;
        if (hit.mFraction > 0 || hit.mContactPointOn2.Dot(direction) > 0 ||
            GetContext()->mShape->GetLeafShape(hit.mSubShapeID2, rest)->GetType() == JPH::EShapeType::Convex)
            ClosestHitCollisionCollector::AddHit(hit);
    }
    Vec3 direction;
};

JPH::ShapeRefC query_shape(const Shape& shape) {
    require(is_solid(*shape.data), "a triangle mesh or height field cannot be a query's shape; "
                                   "use a convex shape or a compound of them");
    return build_shape(*shape.data, kSceneryEdgeRadius);
}

std::vector<Handle> sorted_things(const World& world, std::vector<BodyID> ids) {
    std::ranges::sort(ids, [](BodyID a, BodyID b) { return a.GetIndex() < b.GetIndex(); });
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    std::vector<Handle> things;
    for (const BodyID id : ids)
        things.push_back(world.thing_at(id));
    return things;
}

} // namespace

Hits cast_rays(World& world, Floats origins, Floats directions, float distance, Filter filter) {
    require(origins.size() == directions.size() && origins.size() % 3 == 0,
            "give one direction for each origin");
    const Filters filters(world, filter);
    Hits hits;
    const auto reserve = [&](auto&... columns) { (columns.reserve(origins.size() / 3), ...); };
    reserve(hits.things, hits.parts, hits.distances, hits.points, hits.normals);
    // A stage at a time: the broad phase takes a lock, across which the processor overlaps no arithmetic.
    std::array<Ray, 64> block;
    for (size_t row = 0, count = origins.size() / 3; row < count;) {
        const std::span rays(block.data(), std::min(block.size(), count - row));
        for (Ray& ray : rays) {
            const Vec3 way = vec3_at(&directions[3 * row]);
            if (way.IsNearZero(1e-24f))
                throw bad_value("row " + std::to_string(row) +
                                " of directions is all zeros; it must have a direction");
            ray = Ray(vec3_at(&origins[3 * row++]), way.Normalized(), distance);
        }
        for (Ray& ray : rays)
            trace(world, filters, ray);
        for (const Ray& ray : rays)
            push_hit(hits, world, ray);
    }
    return hits;
}

Hits cast_down(World& world, Floats origins, Floats distances, Handles ignored, uint32_t mask) {
    require(origins.size() == 3 * ignored.size() && distances.size() == ignored.size(),
            "give one distance and one thing to ignore for each origin");
    Hits hits;
    for (size_t i = 0; i < ignored.size(); ++i) {
        const Filters filters(world, {.mask = mask, .sensors = false, .dynamic = true, .ignore = ignored[i]});
        Ray ray(vec3_at(&origins[3 * i]), Vec3(0, -1, 0), distances[i]);
        trace(world, filters, ray);
        push_hit(hits, world, ray);
    }
    return hits;
}

Hits cast_shape(World& world, const Shape& shape, Float3 position, Float4 rotation, Float3 direction,
                float distance, Filter filter) {
    const Filters filters(world, filter);
    const JPH::ShapeRefC swept = query_shape(shape);
    const Vec3 start = to_jolt(position);
    const auto cast = JPH::RShapeCast::sFromWorldTransform(
        swept, Vec3::sOne(), JPH::Mat44::sRotationTranslation(to_jolt(rotation), start),
        to_jolt(direction) * distance);
    JPH::ShapeCastSettings settings;
    settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
    FirstInTheWay found(to_jolt(direction));
    world.queries().CastShape(cast, settings, start, found, {}, filters.layers, filters.bodies);
    Hits hits;
    if (found.HadHit())
        push_hit(hits, world.thing_at(found.mHit.mBodyID2),
                 part_of(*world.find(found.mHit.mBodyID2), found.mHit.mSubShapeID2),
                 found.mHit.mFraction * distance, start + found.mHit.mContactPointOn2,
                 -found.mHit.mPenetrationAxis.NormalizedOr(to_jolt(direction)));
    return hits;
}

std::vector<Handle> overlap_point(World& world, Float3 point, Filter filter) {
    const Filters filters(world, filter);
    JPH::AllHitCollisionCollector<JPH::CollidePointCollector> found;
    world.queries().CollidePoint(to_jolt(point), found, {}, filters.layers, filters.bodies);
    std::vector<BodyID> ids;
    for (const auto& hit : found.mHits)
        ids.push_back(hit.mBodyID);
    return sorted_things(world, std::move(ids));
}

std::vector<Handle> overlap_shape(World& world, const Shape& shape, Float3 position, Float4 rotation,
                                  Filter filter) {
    const Filters filters(world, filter);
    const JPH::ShapeRefC probe = query_shape(shape);
    const JPH::Mat44 pose = JPH::Mat44::sRotationTranslation(to_jolt(rotation), to_jolt(position));
    JPH::CollideShapeSettings settings;
    settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
    JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> found;
    world.queries().CollideShape(probe, Vec3::sOne(), pose.PreTranslated(probe->GetCenterOfMass()), settings,
                                 to_jolt(position), found, {}, filters.layers, filters.bodies);
    std::vector<BodyID> ids;
    for (const auto& hit : found.mHits)
        ids.push_back(hit.mBodyID2);
    return sorted_things(world, std::move(ids));
}

std::tuple<Column<float, 3>, Column<float, 3>> contact_points(World& world) {
    JPH::CollideShapeSettings settings;
    settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
    settings.mMaxSeparationDistance = world.system.GetPhysicsSettings().mSpeculativeContactDistance;
    Column<float, 3> points, normals;
    for (const auto& [pair, touch] : world.scene.running.touching) {
        const JPH::Body *mover = world.find(pair.first), *other = world.find(pair.second);
        if (touch.sensor || !mover || !other)
            continue;
        if (!mover->IsDynamic())
            std::swap(mover, other);
        JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> found;
        other->GetTransformedShape().CollideShape(mover->GetShape(), Vec3::sOne(),
                                                  mover->GetCenterOfMassTransform(), settings, Vec3::sZero(),
                                                  found);
        for (const auto& hit : found.mHits) {
            JPH::ContactPoints on_mover, on_other;
            JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, hit.mPenetrationAxis,
                                         settings.mMaxSeparationDistance, hit.mShape1Face, hit.mShape2Face,
                                         on_mover, on_other JPH_IF_DEBUG_RENDERER(, JPH::RVec3::sZero()));
            for (const Vec3 point : on_other) {
                points.push(from_jolt(point));
                normals.push(from_jolt(-hit.mPenetrationAxis.NormalizedOr(Vec3::sZero())));
            }
        }
    }
    return {std::move(points), std::move(normals)};
}

} // namespace cinder::physics

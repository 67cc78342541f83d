#include "physics/seams.h"

#include "physics/world.h"

#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>

namespace cinder::physics {
namespace {

constexpr float kNearEdge = 0.03f; // a little more than bodies may sink into each other
constexpr float kAcross = 0.01f;   // the widest gap that still counts as a seam
constexpr float kFlush = 0.002f;   // the greatest difference in height that still counts as flush

struct PlacedBox {
    JPH::Mat44 to_world, to_box;
    Vec3 half;
};

std::optional<PlacedBox> box_of(const JPH::Body& scenery, JPH::SubShapeID part) {
    // Asking for the part takes a reference, which workers would contend for on a floor that all touch.
    const JPH::Shape* shape = scenery.GetShape();
    JPH::Mat44 to_world = scenery.GetCenterOfMassTransform();
    if (shape->GetType() == JPH::EShapeType::Compound ||
        shape->GetSubType() == JPH::EShapeSubType::RotatedTranslated) {
        JPH::SubShapeID rest;
        const JPH::TransformedShape leaf =
            scenery.GetTransformedShape().GetSubShapeTransformedShape(part, rest);
        shape = leaf.mShape;
        to_world = leaf.GetCenterOfMassTransform();
    }
    if (shape->GetSubType() != JPH::EShapeSubType::Box)
        return {};
    return PlacedBox{to_world, to_world.InversedRotationTranslation(),
                     static_cast<const JPH::BoxShape*>(shape)->GetHalfExtent()};
}

bool is_inside_scenery(const World& world, uint32_t mask, Vec3 point) {
    JPH::AnyHitCollisionCollector<JPH::CollidePointCollector> found;
    world.queries().CollidePoint(point, found, JPH::SpecifiedBroadPhaseLayerFilter(JPH::BroadPhaseLayer(0)),
                                 InMask(mask), OtherBodies(BodyID(), false));
    return found.HadHit();
}

// The contact, its normal and the mover's centre are in the box's space.
bool is_buried(const World& world, uint32_t mask, const PlacedBox& box, Vec3 at, Vec3 normal, Vec3 centre) {
    const Vec3 half = box.half, sign = at.GetSign(), inset = half - at.Abs();
    for (int side = 0; side < 3; ++side) {
        // The mover must be beyond this side, so that the neighbour is there to hold it up.
        if (inset[side] > kNearEdge || normal[side] * sign[side] < 0.002f ||
            centre[side] * sign[side] < half[side])
            continue;
        for (int top = 0; top < 3; ++top) {
            if (top == side || inset[top] > kNearEdge || centre[top] * sign[top] < half[top])
                continue;
            const auto is_filled = [&](float above) {
                const Vec3 within = half - Vec3::sReplicate(kFlush);
                Vec3 probe = Vec3::sClamp(at, -within, within);
                probe.SetComponent(side, sign[side] * (half[side] + kAcross));
                probe.SetComponent(top, sign[top] * (half[top] + above));
                return is_inside_scenery(world, mask, box.to_world * probe);
            };
            if (is_filled(-kFlush) && !is_filled(kFlush))
                return true;
        }
    }
    return false;
}

} // namespace

bool is_buried_edge(const World& world, const JPH::Body& mover, const JPH::Body& scenery,
                    JPH::SubShapeID part, Vec3 point, Vec3 normal) {
    const auto box = box_of(scenery, part);
    return box && is_buried(world, world.mask_of(mover), *box, box->to_box * point,
                            box->to_box.Multiply3x3(normal), box->to_box * mover.GetCenterOfMassPosition());
}

bool is_buried_edge(const World& world, uint32_t mask, Vec3 bottom, float length, const JPH::Body& scenery,
                    JPH::SubShapeID part) {
    const auto box = box_of(scenery, part);
    if (!box)
        return false;
    // From the middle of the axis to the box and back finds their nearest points, near enough.
    const auto nearest_on_box = [&](Vec3 local) { return Vec3::sClamp(local, -box->half, box->half); };
    const Vec3 middle = box->to_box * (bottom + Vec3(0, length / 2, 0));
    const float height = (box->to_world * nearest_on_box(middle)).GetY() - bottom.GetY();
    const Vec3 centre = box->to_box * (bottom + Vec3(0, JPH::Clamp(height, 0.0f, length), 0));
    const Vec3 at = nearest_on_box(centre);
    return is_buried(world, mask, *box, at, (centre - at).NormalizedOr(Vec3::sZero()), centre);
}

} // namespace cinder::physics

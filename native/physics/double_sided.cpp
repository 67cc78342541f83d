#include "physics/double_sided.h"

#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/DecoratedShape.h>

namespace cinder::physics {
namespace {

using JPH::CollisionDispatch, JPH::Mat44Arg, JPH::ShapeFilter, JPH::SubShapeIDCreator, JPH::Vec3Arg;

constexpr JPH::EShapeSubType kDoubleSided = JPH::EShapeSubType::User1;

// Mostly it only marks the mesh, so that Jolt calls collide() and cast() for it.
class DoubleSided final : public JPH::DecoratedShape {
public:
    explicit DoubleSided(const Shape& mesh) : DecoratedShape(kDoubleSided, &mesh) {}

    JPH::AABox GetLocalBounds() const override { return mInnerShape->GetLocalBounds(); }
    float GetInnerRadius() const override { return 0; }
    float GetVolume() const override { return 0; }
    JPH::MassProperties GetMassProperties() const override { return {}; }
    Stats GetStats() const override { return {sizeof(*this), 0}; }
    Vec3 GetSurfaceNormal(const JPH::SubShapeID& part, Vec3Arg point) const override {
        return mInnerShape->GetSurfaceNormal(part, point);
    }
    bool CastRay(const JPH::RayCast& ray, const SubShapeIDCreator& ids,
                 JPH::RayCastResult& hit) const override {
        return mInnerShape->CastRay(ray, ids, hit);
    }
    void CastRay(const JPH::RayCast& ray, const JPH::RayCastSettings& given, const SubShapeIDCreator& ids,
                 JPH::CastRayCollector& hits, const ShapeFilter& filter) const override {
        JPH::RayCastSettings settings = given;
        settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
        mInnerShape->CastRay(ray, settings, ids, hits, filter);
    }
    void CollidePoint(Vec3Arg point, const SubShapeIDCreator& ids, JPH::CollidePointCollector& hits,
                      const ShapeFilter& filter) const override {
        mInnerShape->CollidePoint(point, ids, hits, filter);
    }
    void GetTrianglesStart(GetTrianglesContext& context, const JPH::AABox& within, Vec3Arg position,
                           JPH::QuatArg rotation, Vec3Arg scale) const override {
        mInnerShape->GetTrianglesStart(context, within, position, rotation, scale);
    }
    int GetTrianglesNext(GetTrianglesContext& context, int most, JPH::Float3* corners,
                         const JPH::PhysicsMaterial** materials) const override {
        return mInnerShape->GetTrianglesNext(context, most, corners, materials);
    }
    // Cinder has no buoyancy and no soft bodies.
    void GetSubmergedVolume(Mat44Arg, Vec3Arg, const JPH::Plane&, float&, float&,
                            Vec3& JPH_IF_DEBUG_RENDERER(, JPH::RVec3Arg)) const override {}
    void CollideSoftBodyVertices(Mat44Arg, Vec3Arg, const JPH::CollideSoftBodyVertexIterator&, JPH::uint,
                                 int) const override {}
#ifdef JPH_DEBUG_RENDERER // which a Jolt of the user's own may have
    void Draw(JPH::DebugRenderer*, JPH::RMat44Arg, Vec3Arg, JPH::ColorArg, bool, bool) const override {}
#endif
};

// Winds each triangle toward what touches it. Otherwise Jolt takes a contact with its back for one with an
// edge, and drops it if a neighbour is touched too, as in any corner.
class FacingHits final : public JPH::CollideShapeCollector {
public:
    explicit FacingHits(JPH::CollideShapeCollector& hits) : CollisionCollector(hits), hits_(hits) {}
    void AddHit(const JPH::CollideShapeResult& given) override {
        JPH::CollideShapeResult hit = given;
        if (auto& face = hit.mShape2Face;
            face.size() == 3 && (face[1] - face[0]).Cross(face[2] - face[0]).Dot(hit.mPenetrationAxis) > 0)
            std::swap(face[1], face[2]);
        hits_.AddHit(hit);
        UpdateEarlyOutFraction(hits_.GetEarlyOutFraction());
    }

private:
    JPH::CollideShapeCollector& hits_;
};

void collide(const JPH::Shape* convex, const JPH::Shape* mesh, Vec3Arg scale, Vec3Arg mesh_scale,
             Mat44Arg pose, Mat44Arg mesh_pose, const SubShapeIDCreator& ids,
             const SubShapeIDCreator& mesh_ids, const JPH::CollideShapeSettings& given,
             JPH::CollideShapeCollector& hits, const ShapeFilter& filter) {
    JPH::CollideShapeSettings settings = given;
    settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
    FacingHits facing(hits);
    CollisionDispatch::sCollideShapeVsShape(convex, &one_sided(*mesh), scale, mesh_scale, pose, mesh_pose,
                                            ids, mesh_ids, settings, facing, filter);
}

void cast(const JPH::ShapeCast& convex, const JPH::ShapeCastSettings& given, const JPH::Shape* mesh,
          Vec3Arg mesh_scale, const ShapeFilter& filter, Mat44Arg mesh_pose, const SubShapeIDCreator& ids,
          const SubShapeIDCreator& mesh_ids, JPH::CastShapeCollector& hits) {
    JPH::ShapeCastSettings settings = given;
    settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
    CollisionDispatch::sCastShapeVsShapeLocalSpace(convex, settings, &one_sided(*mesh), mesh_scale, filter,
                                                   mesh_pose, ids, mesh_ids, hits);
}

} // namespace

void register_double_sided_shapes() {
    for (const JPH::EShapeSubType convex : JPH::sConvexSubShapeTypes) {
        CollisionDispatch::sRegisterCollideShape(convex, kDoubleSided, collide);
        CollisionDispatch::sRegisterCollideShape(kDoubleSided, convex,
                                                 CollisionDispatch::sReversedCollideShape);
        CollisionDispatch::sRegisterCastShape(convex, kDoubleSided, cast);
    }
}

JPH::ShapeRefC double_sided(const JPH::Shape& mesh) { return new DoubleSided(mesh); }

const JPH::Shape& one_sided(const JPH::Shape& shape) {
    return shape.GetSubType() == kDoubleSided ? *static_cast<const DoubleSided&>(shape).GetInnerShape()
                                              : shape;
}

} // namespace cinder::physics

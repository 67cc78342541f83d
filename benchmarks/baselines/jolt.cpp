// The physics workloads on bare Jolt, on one thread. Usage: jolt_baseline boxes|rays|characters
// Prints the seconds that the timed part took, then figures by which to check what it computed.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <chrono>
#include <cstdio>
#include <string_view>
#include <vector>

using namespace JPH;

namespace {

constexpr ObjectLayer kStatic = 0, kMoving = 1;
constexpr float kDt = 1.0f / 60;
constexpr int kSteps = 300;
// The same rounding of edges as Cinder's, so that both sides simulate the same scene.
constexpr float kSceneryEdge = 0.005f, kPropEdge = 0.03f;

struct Layers final : BroadPhaseLayerInterface, ObjectVsBroadPhaseLayerFilter, ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override { return BroadPhaseLayer(layer); }
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override { return a || b.GetValue(); }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override { return a || b; }
};

struct Scene {
    Scene() {
        system.Init(4096, 0, 65536, 16384, layers, layers, layers);
        add_scenery(Vec3(100, 0.5f, 100), Vec3(0, -0.5f, 0));
    }

    void add_scenery(Vec3 half, Vec3 position) {
        BodyCreationSettings settings(new BoxShape(half, kSceneryEdge), position, Quat::sIdentity(),
                                      EMotionType::Static, kStatic);
        settings.mFriction = 0.5f;
        system.GetBodyInterfaceNoLock().CreateAndAddBody(settings, EActivation::DontActivate);
    }

    Layers layers;
    TempAllocatorImpl scratch{64 << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
};

template <class Work>
double seconds_for(Work work) {
    const auto began = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

// Returns the seconds that each step took, and the mean height at the end.
std::pair<std::vector<double>, double> drop_boxes(Scene& scene) {
    BodyInterface& bodies = scene.system.GetBodyInterfaceNoLock();
    BodyCreationSettings settings(new BoxShape(Vec3::sReplicate(0.25f), kPropEdge), Vec3::sZero(),
                                  Quat::sIdentity(), EMotionType::Dynamic, kMoving);
    settings.mFriction = 0.5f;
    settings.mAllowSleeping = false;
    settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = 1;
    std::vector<BodyID> ids;
    for (int n = 0; n < 2000; ++n) {
        const int x = n / 100, y = n / 20 % 5, z = n % 20;
        settings.mPosition = Vec3(float(0.75 * (x - 9.5) + 0.05 * std::sin(n)), float(1 + 0.75 * y),
                                  float(0.75 * (z - 9.5) + 0.05 * std::cos(1.7 * n)));
        ids.push_back(bodies.CreateAndAddBody(settings, EActivation::Activate));
    }
    scene.system.OptimizeBroadPhase();
    std::vector<Vec3> positions(ids.size());
    std::vector<Quat> rotations(ids.size());
    std::vector<double> seconds(kSteps);
    for (double& step : seconds)
        step = seconds_for([&] {
            scene.system.Update(kDt, 1, &scene.scratch, &scene.jobs);
            for (size_t i = 0; i < ids.size(); ++i)
                bodies.GetPositionAndRotation(ids[i], positions[i], rotations[i]);
        });
    double height = 0;
    for (const Vec3 position : positions)
        height += position.GetY() / double(ids.size());
    return {seconds, height};
}

void rays(Scene& scene) {
    drop_boxes(scene);
    const auto fraction = [](double value) { return value - std::floor(value); };
    std::vector<RRayCast> casts;
    for (int i = 0; i < 10000; ++i) {
        const Vec3 origin(float(16 * fraction(0.754878 * i) - 8), 10, float(16 * fraction(0.569840 * i) - 8));
        casts.emplace_back(origin,
                           Vec3(float(0.3 * std::sin(i)), -1, float(0.3 * std::cos(i))).Normalized() * 50);
    }
    std::vector<float> distances(casts.size());
    std::vector<Vec3> normals(casts.size());
    double best = INFINITY;
    for (int round = 0; round < 30; ++round)
        best = std::min(best, seconds_for([&] {
                            for (size_t i = 0; i < casts.size(); ++i) {
                                RayCastResult hit;
                                if (!scene.system.GetNarrowPhaseQueryNoLock().CastRay(casts[i], hit))
                                    continue;
                                const Body* body =
                                    scene.system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
                                distances[i] = hit.mFraction * 50;
                                normals[i] = body->GetWorldSpaceSurfaceNormal(
                                    hit.mSubShapeID2, casts[i].GetPointOnRay(hit.mFraction));
                            }
                        }));
    double distance = 0, upward = 0;
    for (size_t i = 0; i < casts.size(); ++i) {
        distance += distances[i] / double(casts.size());
        upward += normals[i].GetY() / double(casts.size());
    }
    std::printf("%g %g %g\n", best, distance, upward);
}

void characters(Scene& scene) {
    for (int k = 0; k < 10; ++k)
        scene.add_scenery(Vec3(4 - 0.2f * k, 0.1f, 100), Vec3(6, 0.1f + 0.2f * k, 0));
    scene.system.OptimizeBroadPhase();
    std::vector<Ref<CharacterVirtual>> walkers;
    for (int i = 0; i < 200; ++i) {
        CharacterVirtualSettings settings;
        settings.mShape = new CapsuleShape(0.5f, 0.4f);
        settings.mShapeOffset = Vec3(0, 0.9f, 0);
        settings.mSupportingVolume = Plane(Vec3::sAxisY(), -0.4f);
        settings.mMaxSlopeAngle = DegreesToRadians(45);
        const Vec3 feet(-0.01f * i, 0, 0.95f * (i - 99.5f));
        walkers.push_back(new CharacterVirtual(&settings, feet, Quat::sIdentity(), &scene.system));
    }
    const Vec3 gravity(0, -9.81f, 0);
    double highest = 0, across = 0;
    std::vector<double> seconds(kSteps);
    for (double& step : seconds)
        step = seconds_for([&] {
            for (const auto& walker : walkers) {
                const bool grounded = walker->GetGroundState() == CharacterBase::EGroundState::OnGround;
                const float falling = grounded ? 0 : walker->GetLinearVelocity().GetY();
                walker->SetLinearVelocity(Vec3(3, falling, 0) + gravity * kDt);
                walker->ExtendedUpdate(kDt, gravity, {}, {}, {}, {}, {}, scene.scratch);
            }
            highest = std::max(highest, double(walkers[0]->GetPosition().GetY()));
        });
    for (const auto& walker : walkers)
        across += walker->GetPosition().GetX() / double(walkers.size());
    for (const double step : seconds)
        std::printf("%g ", step);
    std::printf("%g %g\n", across, highest);
}

} // namespace

int main(int count, char** words) {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory();
    RegisterTypes();
    Scene scene;
    const std::string_view workload = count == 2 ? words[1] : "";
    if (workload == "boxes") {
        const auto [seconds, height] = drop_boxes(scene);
        for (const double step : seconds)
            std::printf("%g ", step);
        std::printf("%g\n", height);
    } else if (workload == "rays") {
        rays(scene);
    } else if (workload == "characters") {
        characters(scene);
    } else {
        return 2;
    }
}

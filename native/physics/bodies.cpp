#include "physics/small_bodies.h"
#include "physics/world.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace cinder::physics {
namespace {

// About that of a packed crate. Jolt's own default, water, makes props too heavy for anyone to push.
constexpr float kDensity = 200;

void require_sound(const BodyDesc& desc) {
    require(desc.shape.data != nullptr, "a body needs a shape");
    require(desc.layer < 32, "a world has at most 32 layers");
    require(desc.motion != Motion::Dynamic || is_solid(*desc.shape.data),
            "a triangle mesh or height field has no volume, so it cannot be dynamic; "
            "make the body static or kinematic, or use a convex hull");
}

void require_poses(size_t count, Floats positions, Floats rotations) {
    require(positions.size() == 3 * count && rotations.size() == 4 * count,
            "give one position and one rotation for each body");
}

// Holds a shape in the cache for a while. Building it is the one step that can fail, so an operation takes
// this before it changes anything.
class HeldShape {
public:
    HeldShape(World& world, const BodyDesc& desc, const Label& label) : cache_(world.shapes), desc_(desc) {
        cache_.acquire(desc, label);
    }
    HeldShape(const HeldShape&) = delete;
    ~HeldShape() { cache_.release(desc_); }

private:
    ShapeCache& cache_;
    const BodyDesc& desc_;
};

void forget_steering(World& world, Handle handle) {
    world.scene.running.targets.erase(index_of(handle));
    world.scene.running.steered.erase(index_of(handle));
}

} // namespace

void build_body(World& world, const BodyRecord& record, const Label& label, const Pose& pose) {
    const BodyDesc& desc = *record.desc;
    const JPH::ShapeRefC shape = world.shapes.acquire(desc, label);
    const bool moving = desc.motion != Motion::Static;
    JPH::BodyCreationSettings settings(shape, pose.position, pose.rotation, JPH::EMotionType(desc.motion),
                                       object_layer(desc.layer, moving));
    world.moving_layers |= uint32_t(moving) << desc.layer;
    settings.mFriction = desc.friction;
    settings.mRestitution = desc.restitution;
    settings.mLinearDamping = desc.linear_damping;
    settings.mAngularDamping = desc.angular_damping;
    settings.mGravityFactor = desc.gravity_scale;
    settings.mInertiaMultiplier = desc.inertia_scale;
    settings.mMotionQuality = desc.ccd ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;
    settings.mIsSensor = desc.sensor;
    settings.mAllowSleeping = desc.can_sleep;
    // Or whatever lands near the edge between two flat triangles is kicked sideways by it.
    settings.mEnhancedInternalEdgeRemoval = !is_solid(*desc.shape.data);
    if (desc.motion == Motion::Dynamic) {
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = desc.mass > 0 ? desc.mass : shape->GetVolume() * kDensity;
    } else {
        // Never used, but Jolt asks a kinematic body for them and a mesh has none.
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(Vec3::sOne(), 1);
    }
    JPH::Body& body = *world.bodies().CreateBodyWithID(record.id, settings);
    if (body.IsDynamic())
        keep_small_inertia(body, settings.GetMassProperties());
    world.sensors += desc.sensor;
    // Single additions use up the broad phase's nodes, and running out is fatal.
    if (++world.added_since_rebuild > 1024)
        balance_broad_phase(world);
    world.bodies().AddBody(record.id, moving ? JPH::EActivation::Activate : JPH::EActivation::DontActivate);
}

void destroy_body(World& world, const BodyRecord& record) {
    world.bodies().RemoveBody(record.id);
    world.bodies().DestroyBody(record.id);
    world.shapes.release(*record.desc);
    world.sensors -= record.desc->sensor;
}

Column<Handle> add_bodies(World& world, const BodyDesc& desc, Floats positions, Floats rotations,
                          const Label& label) {
    const size_t count = positions.size() / 3;
    require_poses(count, positions, rotations);
    require_sound(desc);
    auto& bodies = world.scene.bodies;
    if (bodies.size() + count > world.max_bodies)
        throw world_is_full(world, world.max_bodies, "bodies", "max_bodies");
    const HeldShape held(world, desc, label);
    const auto shared_desc = std::make_shared<const BodyDesc>(desc);
    const auto shared_label = share(label);
    Column<Handle> handles;
    for (size_t i = 0; i < count; ++i) {
        const BodyID id = world.fresh_id(kBody, bodies.next_index());
        const BodyRecord record{shared_desc, id, desc.motion != Motion::Static,
                                from_jolt(vec3_at(&positions[3 * i]))};
        build_body(world, record, label, {vec3_at(&positions[3 * i]), quat_at(&rotations[4 * i])});
        handles.push(bodies.add(record, shared_label));
        if (desc.motion == Motion::Static)
            wake_sleepers_around(world, *world.find(id));
    }
    return handles;
}

void remove_body(World& world, Handle handle) {
    const BodyRecord& record = world.scene.bodies[handle];
    for (const Handle joint : joints_of(world, handle))
        remove_joint(world, joint);
    wake_around(world, world.body(handle));
    destroy_body(world, record);
    forget_steering(world, handle);
    world.scene.bodies.remove(handle);
}

BodyDesc body_desc(World& world, Handle handle) { return *world.scene.bodies[handle].desc; }

void check_body(World& world, const BodyDesc& desc, const Label& label) {
    require_sound(desc);
    const HeldShape held(world, desc, label);
}

// The body is built anew rather than patched, so that it has the same bits as one that a restore builds.
void configure_body(World& world, Handle handle, const BodyDesc& desc) {
    auto& slot = world.scene.bodies.slot(handle);
    BodyRecord& record = slot.item;
    require_sound(desc);
    const HeldShape held(world, desc, *slot.label);
    const BodyState before = body_state(world, handle);
    const std::vector<Handle> joints = joints_of(world, handle);
    for (const Handle joint : joints)
        destroy_joint(world, joint);
    wake_around(world, world.body(handle));
    destroy_body(world, record);

    // Under the same ID Jolt would go on using the old contacts.
    const BodyDesc& old = *record.desc;
    if (old.shape.data->key != desc.shape.data->key || old.motion != desc.motion ||
        old.sensor != desc.sensor) {
        record.id = world.fresh_id(kBody, index_of(handle));
        forget_steering(world, handle);
    }
    const bool keeps_velocity = desc.motion == Motion::Dynamic || desc.motion == old.motion;
    record.desc = std::make_shared<const BodyDesc>(desc);
    build_body(world, record, *slot.label, {to_jolt(before.position), to_jolt(before.rotation)});
    if (keeps_velocity)
        world.bodies().SetLinearAndAngularVelocity(record.id, to_jolt(before.velocity),
                                                   to_jolt(before.angular_velocity));
    wake_around(world, world.body(handle));
    for (const Handle joint : joints)
        build_joint(world, joint);
}

BodyState body_state(World& world, Handle handle) {
    const JPH::Body& body = world.body(handle);
    return {from_jolt(body.GetPosition()),
            from_jolt(body.GetRotation()),
            from_jolt(body.GetLinearVelocity()),
            from_jolt(body.GetAngularVelocity()),
            body.IsDynamic() ? 1 / body.GetMotionProperties()->GetInverseMass() : INFINITY,
            body.IsActive()};
}

std::tuple<Column<float, 3>, Column<float, 4>> read_poses(World& world, Handles handles) {
    // One float spare, so that each position can be stored as a whole vector.
    Column<float, 3> positions{std::vector<float>(3 * handles.size() + 1)};
    Column<float, 4> rotations{std::vector<float>(4 * handles.size())};
    for (size_t i = 0; i < handles.size(); ++i) {
        const JPH::Body& body = world.body(handles[i]);
        JPH::Vec4(body.GetPosition()).StoreFloat4(reinterpret_cast<JPH::Float4*>(&positions.values[3 * i]));
        body.GetRotation().GetXYZW().StoreFloat4(reinterpret_cast<JPH::Float4*>(&rotations.values[4 * i]));
    }
    positions.values.pop_back();
    return {std::move(positions), std::move(rotations)};
}

std::tuple<Column<float, 3>, Column<float, 3>> read_velocities(World& world, Handles handles) {
    Column<float, 3> linear, angular;
    for (const Handle handle : handles) {
        const JPH::Body& body = world.body(handle);
        linear.push(from_jolt(body.GetLinearVelocity()));
        angular.push(from_jolt(body.GetAngularVelocity()));
    }
    return {std::move(linear), std::move(angular)};
}

void teleport_body(World& world, Handle handle, Float3 position, Float4 rotation) {
    const JPH::Body& body = world.body(handle);
    wake_around(world, body);
    world.bodies().SetPositionAndRotation(body.GetID(), to_jolt(position), to_jolt(rotation),
                                          JPH::EActivation::Activate);
    wake_around(world, body);
    world.scene.running.targets.erase(index_of(handle));
}

void move_bodies(World& world, Handles handles, Floats positions, Floats rotations) {
    require_poses(handles.size(), positions, rotations);
    for (const Handle handle : handles)
        require(world.body(handle).IsKinematic(),
                "only a kinematic body can be moved to a target; teleport or push this one instead");
    for (size_t i = 0; i < handles.size(); ++i)
        world.scene.running.targets[index_of(handles[i])] = {vec3_at(&positions[3 * i]),
                                                             quat_at(&rotations[4 * i])};
}

void steer_kinematic_bodies(World& world, float dt) {
    auto& running = world.scene.running;
    const auto id_at = [&](uint32_t index) { return world.scene.bodies.slot_at(index).item.id; };
    for (const uint32_t index : running.steered)
        world.bodies().SetLinearAndAngularVelocity(id_at(index), Vec3::sZero(), Vec3::sZero());
    running.steered.clear();
    for (const auto& [index, target] : running.targets) {
        world.bodies().MoveKinematic(id_at(index), target.position, target.rotation, dt);
        running.steered.insert(running.steered.end(), index);
    }
    running.targets.clear();
}

// Ordinary scenes never get here. It takes something like a joint anchored miles from its body.
void rescue_unstable_bodies(World& world) {
    world.scene.bodies.for_each([&](Handle handle, BodyRecord& record) {
        const JPH::Body& body = *world.find(record.id);
        // Velocity that is not a number reaches the position or the rotation within the same step.
        const Vec3 centre = body.GetCenterOfMassPosition();
        if (!(centre * 0).IsNaN() && !body.GetRotation().IsNaN()) {
            record.last_centre = from_jolt(centre);
            return;
        }
        ++world.rescued_bodies;
        world.bodies().SetPositionRotationAndVelocity(
            record.id, to_jolt(record.last_centre) - body.GetShape()->GetCenterOfMass(), Quat::sIdentity(),
            Vec3::sZero(), Vec3::sZero());
        for (const Handle joint : joints_of(world, handle))
            world.constraints[index_of(joint)]->ResetWarmStart();
    });
}

void push_body(World& world, Handle handle, Push kind, Float3 amount, std::optional<Float3> point) {
    const JPH::Body& body = world.body(handle);
    const bool sets_velocity = kind == Push::Velocity || kind == Push::AngularVelocity;
    if (sets_velocity) {
        require(!body.IsStatic(), "a static body cannot be given a velocity; make it kinematic or dynamic");
        world.scene.running.steered.erase(index_of(handle));
    } else {
        require(body.IsDynamic(), "only a dynamic body responds to forces and impulses");
    }
    JPH::BodyInterface& bodies = world.bodies();
    const BodyID id = body.GetID();
    const Vec3 vector = to_jolt(amount);
    // Or a body that is held still by a force would fall asleep, and hang there once the force stopped.
    if (!vector.IsNearZero())
        bodies.ResetSleepTimer(id);
    switch (kind) {
    case Push::Force:
        return point ? bodies.AddForce(id, vector, to_jolt(*point)) : bodies.AddForce(id, vector);
    case Push::Impulse:
        return point ? bodies.AddImpulse(id, vector, to_jolt(*point)) : bodies.AddImpulse(id, vector);
    case Push::Torque:
        return bodies.AddTorque(id, vector);
    case Push::AngularImpulse:
        return bodies.AddAngularImpulse(id, vector);
    case Push::Velocity:
        return bodies.SetLinearVelocity(id, vector);
    case Push::AngularVelocity:
        return bodies.SetAngularVelocity(id, vector);
    }
}

} // namespace cinder::physics

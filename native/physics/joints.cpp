#include "physics/world.h"

#include <Jolt/Physics/Constraints/ConeConstraint.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

namespace cinder::physics {
namespace {

JPH::Body& body_or_world(World& world, Handle handle) {
    return handle ? world.body(handle) : JPH::Body::sFixedToWorld;
}

Pose to_body_space(const JPH::Body& body, Vec3 point, Quat rotation) {
    const Quat inverse = body.GetRotation().Conjugated();
    return {inverse * (point - body.GetPosition()), (inverse * rotation).Normalized()};
}

// One side of a joint as Jolt wants it: relative to the centre of mass.
struct Side {
    Side(JPH::Body& jolt_body, const Pose& frame)
        : body(jolt_body), point(frame.position - jolt_body.GetShape()->GetCenterOfMass()),
          axis(frame.rotation.RotateAxisX()), normal(frame.rotation.RotateAxisY()) {}
    JPH::Body& body;
    Vec3 point, axis, normal;
};

template <class Settings>
Settings between(const Side& one, const Side& two) {
    Settings settings;
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    if constexpr (requires { settings.mPoint1; }) {
        settings.mPoint1 = one.point;
        settings.mPoint2 = two.point;
    } else {
        settings.mPosition1 = one.point;
        settings.mPosition2 = two.point;
    }
    return settings;
}

// Jolt measures the second body against the first, so the first is the joint's `other`.
JPH::TwoBodyConstraint* create_constraint(const JointDesc& desc, const Side& one, const Side& two) {
    const auto limits_or = [&](float low, float high) { return desc.limits.value_or(std::array{low, high}); };
    switch (desc.kind) {
    case JointKind::Weld: {
        auto s = between<JPH::FixedConstraintSettings>(one, two);
        s.mAxisX1 = one.axis, s.mAxisY1 = one.normal, s.mAxisX2 = two.axis, s.mAxisY2 = two.normal;
        return s.Create(one.body, two.body);
    }
    case JointKind::Ball:
        return between<JPH::PointConstraintSettings>(one, two).Create(one.body, two.body);
    case JointKind::Distance: {
        auto s = between<JPH::DistanceConstraintSettings>(one, two);
        const float length = (to_jolt(desc.anchor) - to_jolt(desc.other_anchor)).Length();
        const auto [low, high] = limits_or(length, length);
        s.mMinDistance = low, s.mMaxDistance = high;
        return s.Create(one.body, two.body);
    }
    case JointKind::Hinge: {
        auto s = between<JPH::HingeConstraintSettings>(one, two);
        s.mHingeAxis1 = one.axis, s.mNormalAxis1 = one.normal;
        s.mHingeAxis2 = two.axis, s.mNormalAxis2 = two.normal;
        const auto [low, high] = limits_or(-JPH::JPH_PI, JPH::JPH_PI);
        s.mLimitsMin = low, s.mLimitsMax = high, s.mMaxFrictionTorque = desc.friction;
        return s.Create(one.body, two.body);
    }
    case JointKind::Slider: {
        auto s = between<JPH::SliderConstraintSettings>(one, two);
        s.mSliderAxis1 = one.axis, s.mNormalAxis1 = one.normal;
        s.mSliderAxis2 = two.axis, s.mNormalAxis2 = two.normal;
        const auto [low, high] = limits_or(-FLT_MAX, FLT_MAX);
        s.mLimitsMin = low, s.mLimitsMax = high, s.mMaxFrictionForce = desc.friction;
        return s.Create(one.body, two.body);
    }
    case JointKind::Cone: {
        auto s = between<JPH::ConeConstraintSettings>(one, two);
        s.mTwistAxis1 = one.axis, s.mTwistAxis2 = two.axis, s.mHalfConeAngle = desc.swing;
        return s.Create(one.body, two.body);
    }
    default: {
        auto s = between<JPH::SwingTwistConstraintSettings>(one, two);
        s.mTwistAxis1 = one.axis, s.mPlaneAxis1 = one.normal;
        s.mTwistAxis2 = two.axis, s.mPlaneAxis2 = two.normal;
        s.mNormalHalfConeAngle = s.mPlaneHalfConeAngle = desc.swing;
        const auto [low, high] = limits_or(0, 0);
        s.mTwistMinAngle = low, s.mTwistMaxAngle = high, s.mMaxFrictionTorque = desc.friction;
        return s.Create(one.body, two.body);
    }
    }
}

void apply_motor(JPH::TwoBodyConstraint& constraint, const JointDesc& desc) {
    const auto state = desc.motor_strength > 0 ? JPH::EMotorState::Velocity : JPH::EMotorState::Off;
    if (desc.kind == JointKind::Hinge) {
        auto& hinge = static_cast<JPH::HingeConstraint&>(constraint);
        hinge.GetMotorSettings().SetTorqueLimit(desc.motor_strength);
        hinge.SetTargetAngularVelocity(desc.motor_speed);
        hinge.SetMotorState(state);
    } else if (desc.kind == JointKind::Slider) {
        auto& slider = static_cast<JPH::SliderConstraint&>(constraint);
        slider.GetMotorSettings().SetForceLimit(desc.motor_strength);
        slider.SetTargetVelocity(desc.motor_speed);
        slider.SetMotorState(state);
    }
}

void wake(World& world, const JointSpec& spec) {
    for (const Handle handle : {spec.body, spec.other})
        if (handle && world.body(handle).IsDynamic())
            world.bodies().ActivateBody(world.body(handle).GetID());
}

} // namespace

void build_joint(World& world, Handle handle) {
    const JointSpec& spec = *world.scene.joints[handle].spec;
    const uint32_t index = index_of(handle);
    if (index >= world.constraints.size())
        world.constraints.resize(index + 1);
    auto& constraint = world.constraints[index];
    constraint = create_constraint(spec.desc, Side(body_or_world(world, spec.other), spec.other_frame),
                                   Side(world.body(spec.body), spec.frame));
    constraint->SetUserData(handle);
    apply_motor(*constraint, spec.desc);
    world.system.AddConstraint(constraint);
    world.jointed.insert({{spec.body, index}, {spec.other, index}});
    if (spec.other && !spec.desc.collide)
        world.uncolliding.insert(std::minmax(spec.body, spec.other));
}

void destroy_joint(World& world, Handle handle) {
    const JointSpec& spec = *world.scene.joints[handle].spec;
    auto& constraint = world.constraints[index_of(handle)];
    world.system.RemoveConstraint(constraint);
    constraint = nullptr;
    for (const Handle body : {spec.body, spec.other})
        world.jointed.erase({body, index_of(handle)});
    if (spec.other && !spec.desc.collide)
        world.uncolliding.erase(world.uncolliding.find(std::minmax(spec.body, spec.other)));
}

Handle add_joint(World& world, const JointDesc& desc, Handle body, Handle other, const Label& label) {
    require(body != other, "a joint needs two different bodies; leave the other out to fix it to the world");
    const Quat rotation = Quat::sFromTo(Vec3::sAxisX(), to_jolt(desc.axis));
    const auto spec = std::make_shared<const JointSpec>(
        JointSpec{desc, body, other, to_body_space(world.body(body), to_jolt(desc.anchor), rotation),
                  to_body_space(body_or_world(world, other), to_jolt(desc.other_anchor), rotation)});
    const Handle handle = world.scene.joints.add({spec}, share(label));
    build_joint(world, handle);
    wake(world, *spec);
    return handle;
}

void remove_joint(World& world, Handle handle) {
    wake(world, *world.scene.joints[handle].spec);
    destroy_joint(world, handle);
    world.scene.joints.remove(handle);
}

std::vector<Handle> joints_of(World& world, Handle body) {
    std::vector<Handle> found;
    for (auto at = world.jointed.lower_bound({body, 0}); at != world.jointed.end() && at->first == body; ++at)
        found.push_back(world.scene.joints.handle_at(at->second));
    return found;
}

bool has_joints(const World& world, Handle body) {
    const auto first = world.jointed.lower_bound({body, 0});
    return first != world.jointed.end() && first->first == body;
}

std::vector<Handle> all_joints(World& world) {
    std::vector<Handle> handles;
    world.scene.joints.for_each([&](Handle handle, const JointRecord&) { handles.push_back(handle); });
    return handles;
}

JointState joint_state(World& world, Handle handle) {
    const JointSpec& spec = *world.scene.joints[handle].spec;
    const JPH::TwoBodyConstraint& constraint = *world.constraints[index_of(handle)];
    const JPH::Body& other = body_or_world(world, spec.other);
    const Vec3 anchor = world.body(spec.body).GetWorldTransform() * spec.frame.position;
    const Vec3 other_anchor = other.GetWorldTransform() * spec.other_frame.position;
    const Vec3 axis = (other.GetRotation() * spec.other_frame.rotation).RotateAxisX();
    float value = (anchor - other_anchor).Length();
    if (spec.desc.kind == JointKind::Hinge)
        value = static_cast<const JPH::HingeConstraint&>(constraint).GetCurrentAngle();
    else if (spec.desc.kind == JointKind::Slider)
        value = static_cast<const JPH::SliderConstraint&>(constraint).GetCurrentPosition();
    return {spec.desc.kind,          spec.body,       spec.other, from_jolt(anchor),
            from_jolt(other_anchor), from_jolt(axis), value};
}

bool is_driving(World& world, Handle handle) {
    constexpr float kAtLimit = 1e-4f; // metres or radians
    const JointDesc& desc = world.scene.joints[handle].spec->desc;
    if (desc.motor_strength == 0 || desc.motor_speed == 0)
        return false;
    if (!desc.limits)
        return true;
    const auto [low, high] = *desc.limits;
    if (desc.kind == JointKind::Hinge && low <= -JPH::JPH_PI && high >= JPH::JPH_PI) // to Jolt, no limits
        return true;
    const float value = joint_state(world, handle).value;
    return desc.motor_speed > 0 ? value < high - kAtLimit : value > low + kAtLimit;
}

void set_motor(World& world, Handle handle, float speed, float strength) {
    JointRecord& record = world.scene.joints[handle];
    JointSpec spec = *record.spec;
    require(spec.desc.kind == JointKind::Hinge || spec.desc.kind == JointKind::Slider,
            "only a hinge or a slider has a motor");
    spec.desc.motor_speed = speed;
    spec.desc.motor_strength = strength;
    record.spec = std::make_shared<const JointSpec>(spec);
    apply_motor(*world.constraints[index_of(handle)], spec.desc);
    wake(world, spec);
}

Handle add_ragdoll(World& world, const std::vector<Handle>& bodies, const Label& label) {
    require(std::set(bodies.begin(), bodies.end()).size() == bodies.size(), "a ragdoll lists a body twice");
    for (const Handle body : bodies)
        require(!world.scene.bodies[body].ragdoll, "this body already belongs to a ragdoll");
    const Handle handle = world.scene.ragdolls.add({bodies}, share(label));
    for (const Handle body : bodies)
        world.scene.bodies[body].ragdoll = handle;
    return handle;
}

std::vector<Handle> ragdoll_bodies(World& world, Handle handle) {
    return world.scene.ragdolls[handle].bodies;
}

} // namespace cinder::physics

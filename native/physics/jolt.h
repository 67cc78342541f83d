// Jolt's first header, and conversions between its types and ours.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

#include "physics/api.h"

namespace cinder::physics {

using JPH::BodyID;
using JPH::Quat;
using JPH::Vec3;

inline Vec3 to_jolt(const Float3& v) { return {v[0], v[1], v[2]}; }
inline Quat to_jolt(const Float4& q) { return Quat(q[0], q[1], q[2], q[3]).Normalized(); }
inline Float3 from_jolt(Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline Float4 from_jolt(Quat q) { return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}; }

inline bool is_moving(const JPH::Body& body) {
    return body.GetLinearVelocity() != Vec3::sZero() || body.GetAngularVelocity() != Vec3::sZero();
}

inline Vec3 vec3_at(const float* v) { return {v[0], v[1], v[2]}; }
inline Quat quat_at(const float* q) { return Quat(q[0], q[1], q[2], q[3]).Normalized(); }

} // namespace cinder::physics

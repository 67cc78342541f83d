// The feel of a character: how its steering becomes velocity. No collision here.
#pragma once

#include "physics/scene.h"

namespace cinder::physics {

inline Vec3 horizontal(Vec3 v) { return {v.GetX(), 0, v.GetZ()}; }
inline float wrap_angle(float angle) { return std::remainder(angle, 2 * JPH::JPH_PI); }

float rising_gravity(const CharacterDesc&);
// A horizontal velocity, with what it has in the way that is blocked cut down to `allowed`.
Vec3 without_push(Vec3 velocity, Vec3 blocked, float allowed);
// Accelerates or brakes toward the wanted velocity, and turns to face it or the heading given.
void steer(const CharacterDesc&, CharacterMotion&, const Drive&, float dt);
Course course_of(const CharacterDesc&, const CharacterMotion&);
// Runs the coyote and buffer timers, and says whether a jump starts in this step.
bool starts_jump(const CharacterDesc&, CharacterMotion&, const Drive&, float dt);
float takeoff_speed(const CharacterDesc&);
// Applies gravity, and returns the mean vertical speed over the step.
float fall(const CharacterDesc&, CharacterMotion&, const Drive&, float dt);

} // namespace cinder::physics

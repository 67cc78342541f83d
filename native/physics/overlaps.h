// Keeps a capsule out of scenery where Jolt does not: between faces that each push it into the other, and in
// the way of what comes faster than Jolt foresees.
#pragma once

#include "physics/capsule.h"

namespace cinder::physics {

struct Mover {
    const JPH::Body* body;
    Pose before;     // the step
    float reach = 0; // the furthest that any point of it goes
};

// The kinematic bodies that will move further in this step than a capsule foresees.
std::vector<Mover> fast_movers(World&, float dt);

// By Jolt's contacts, which are from before its last move, and so only say whether it is worth looking.
bool may_overlap(const Capsule&);
// The nearest place for its feet where it overlaps no scenery, if there is one.
std::optional<Vec3> free_place(const Capsule&);
// After the step: shoves it ahead of whatever swept into it since its feet were at `start`, and holds it back
// from whatever `carrier` took it into. Says whether it moved.
bool make_way(World&, Capsule&, Vec3 start, std::span<const Mover> fast, const JPH::Body* carrier);

} // namespace cinder::physics

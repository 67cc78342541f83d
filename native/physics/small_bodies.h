// Jolt's tolerances suit things of 20 cm and more that move by less than their own size in a step.
#pragma once

#include "physics/jolt.h"

namespace cinder::physics {

// Jolt takes a very small inertia for none, and gives the body that of a ball two metres wide.
void keep_small_inertia(JPH::Body&, JPH::MassProperties);

// Keeps bodies from sinking out of sight, and from jumping over thin things. It lasts for one step and
// follows from the bodies' state, so snapshots need not know of it.
class SinkGuard {
public:
    explicit SinkGuard(World&); // before the step
    // After it: puts back, to where it met the surface, each body that went too far in to come out again.
    void pull_back(float dt) const;

private:
    struct Start {
        const JPH::Body* body;
        Vec3 centre;
        float half_thickness;
        bool small;
    };

    World& world_;
    std::vector<Start> starts_;
};

} // namespace cinder::physics

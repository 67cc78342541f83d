// Jolt looks into a sensor once a step, and so misses whatever goes in and out again in between.
#pragma once

#include "physics/scene.h"

namespace cinder::physics {

class Crossings {
public:
    explicit Crossings(World&); // before the step
    // After it: each sensor and visitor that met on the way and are apart again, in a fixed order.
    std::set<BodyPair, ByIndex> find() const;

private:
    World& world_;
    std::vector<std::pair<const JPH::Body*, Vec3>> starts_;
};

} // namespace cinder::physics

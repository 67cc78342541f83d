// Where the moving platforms are at a given time. It is a pure function, so they have no state.
#pragma once

#include "physics/port.h"

#include <cstdint>
#include <tuple>

namespace cinder::sim {

// See cinder.project.Mover. The spin is in radians a second.
struct Mover {
    std::array<double, 3> place;
    std::array<double, 4> rotation;
    std::array<double, 3> travel, spin;
    double radius, period;
    bool eased;
    int32_t carrier; // the mover that it rides on, or -1
};

struct Movers {
    std::vector<Mover> movers;
    std::vector<uint32_t> riders; // each after its own carrier
    double farthest;
    std::vector<Handle> bodies;
    physics::Port physics;
};

std::tuple<Column<float, 3>, Column<float, 4>> poses_at(const Movers&, double time);
// Has each arrive there during the next step.
void aim_at(const Movers&, double time);

} // namespace cinder::sim

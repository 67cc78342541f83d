// The calls on one system that another native module may make. See physics/port.h.
#pragma once

#include "anim/api.h"

#include <functional>

namespace cinder::anim {

using Fired = std::tuple<Column<Handle>, Column<uint32_t>>;

struct Port {
    static constexpr const char* kName = "cinder.anim.Port";

    std::function<void(const Records<Assignment>&)> set_parameters;
    std::function<void(const Records<Hold>&, float)> hold_states;
    std::function<Fired(float, bool)> update;
    std::function<Records<RootStatus>(Handles)> root_statuses;
    std::function<std::tuple<Column<float, 3>, Column<uint32_t>>(Handles, const Records<Stance>&)> probes;
    std::function<void(Handles, const Records<Stance>&, Floats, Floats)> plant_feet;
    std::function<Column<double, 3>(Handle)> foot_joints;
    std::function<void(const Records<Progress>&)> set_progress;
};

} // namespace cinder::anim

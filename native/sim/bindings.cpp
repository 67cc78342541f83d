#include "common/python.h"
#include "sim/api.h"

using namespace cinder;
using namespace cinder::sim;

namespace {

void bind_enums(nb::module_& m) {
    nb::enum_<Behaviour>(m, "Behaviour")
        .value("stand", Behaviour::stand)
        .value("patrol", Behaviour::patrol)
        .value("follow", Behaviour::follow)
        .value("mirror", Behaviour::mirror);
    nb::enum_<Signal>(m, "Signal")
        .value("speed", Signal::speed)
        .value("right_speed", Signal::right_speed)
        .value("forward_speed", Signal::forward_speed)
        .value("wanted_speed", Signal::wanted_speed)
        .value("vertical_speed", Signal::vertical_speed)
        .value("grounded", Signal::grounded)
        .value("crouched", Signal::crouched)
        .value("strafing", Signal::strafing)
        .value("root_motion", Signal::root_motion)
        .value("jumped", Signal::jumped)
        .value("air_time", Signal::air_time)
        .value("dodge", Signal::dodge)
        .value("wave", Signal::wave)
        .value("limp", Signal::limp);
}

const Gait& only(const Records<Gait>& gaits) {
    require(gaits.size() == 1, "give one character's gait");
    return gaits[0];
}

} // namespace

NB_MODULE(sim, m) {
    using namespace nb::literals;
    prepare_module();
    bind_enums(m);
    using D = double;
    nb::class_<Actions>(m, "Actions")
        .def(nb::init<D, D, D, bool, bool, bool, bool, bool, bool, bool, bool>(), "move_x"_a, "move_y"_a,
             "heading"_a, "jump"_a, "sprint"_a, "walk"_a, "crouch"_a, "strafe"_a, "dodge"_a, "wave"_a,
             "limp"_a);
    nb::class_<Wire>(m, "Wire").def(nb::init<Signal, uint32_t, bool>(), "signal"_a, "parameter"_a,
                                    "is_trigger"_a);
    nb::class_<Role>(m, "Role").def(
        nb::init<Handle, std::vector<Wire>, Behaviour, Double3, Double3, D, D, D, D, D, D, Double3, D, D>(),
        "animator"_a, "wires"_a, "behaviour"_a, "home"_a, "patrol_end"_a, "walk_speed"_a, "run_speed"_a,
        "sprint_speed"_a, "crouch_speed"_a, "height"_a, "step_height"_a, "offset"_a, "scale"_a, "facing"_a);
    nb::class_<Troupe>(m, "Troupe")
        .def(nb::init<double, std::vector<Role>>(), "tick"_a, "roles"_a)
        .def("fallen", fallen)
        .def("decide", decide)
        .def("steer", steer)
        .def("animate", animate)
        .def("take_root_motion", take_root_motion)
        .def("stances", stances);
    m.def("as_if_still", as_if_still);
    m.def("places", places);
    m.def("gait_at_rest", [] { return Records<Gait>(1); });
    m.def("speed_of", [](const Records<Gait>& gait) { return only(gait).speed; });
    m.def("asks_to_go_limp", [](const Records<Gait>& gait) { return was_pressed(only(gait), Signal::limp); });
}

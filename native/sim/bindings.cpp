#include "common/python.h"
#include "sim/api.h"

using namespace cinder;
using namespace cinder::sim;

namespace {

void bind_enums(nb::module_& m) {
    nb::enum_<Action>(m, "Action")
        .value("move_x", Action::move_x)
        .value("move_y", Action::move_y)
        .value("heading", Action::heading)
        .value("jump", Action::jump)
        .value("sprint", Action::sprint)
        .value("walk", Action::walk)
        .value("crouch", Action::crouch)
        .value("strafe", Action::strafe);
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
        .value("air_time", Signal::air_time);
}

} // namespace

NB_MODULE(sim, m) {
    using namespace nb::literals;
    prepare_module();
    bind_enums(m);
    using D = double;
    nb::class_<SignalParameter>(m, "SignalParameter")
        .def(nb::init<uint32_t, Signal>(), "parameter"_a, "signal"_a);
    nb::class_<ActionParameter>(m, "ActionParameter")
        .def(nb::init<uint32_t, uint32_t, bool>(), "parameter"_a, "column"_a, "is_trigger"_a);
    nb::class_<Ragdolled>(m, "Ragdolled").def(nb::init<uint32_t, bool>(), "row"_a, "crouched"_a);
    nb::class_<CharacterConfig>(m, "CharacterConfig")
        .def(nb::init<Handle, std::vector<SignalParameter>, std::vector<ActionParameter>, Behaviour, Double3,
                      Double3, D, D, D, D, D, D, Double3, D, D>(),
             "animator"_a, "signals"_a, "actions"_a, "behaviour"_a, "home"_a, "patrol_end"_a, "walk_speed"_a,
             "run_speed"_a, "sprint_speed"_a, "crouch_speed"_a, "height"_a, "step_height"_a, "offset"_a,
             "scale"_a, "facing"_a);
    nb::class_<Batch>(m, "Batch")
        .def(nb::init<double, uint32_t, std::vector<CharacterConfig>>(), "tick"_a, "columns"_a,
             "characters"_a)
        .def("fallen", fallen)
        .def("choose_actions", choose_actions)
        .def("steer", steer)
        .def("set_parameters", set_parameters)
        .def("take_root_motion", take_root_motion)
        .def("stances", stances);
    m.def("places", places);
    m.attr("LOCOMOTION_BYTES") = sizeof(Locomotion);
}

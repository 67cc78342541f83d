#include "anim/channels.h"
#include "anim/port.h"
#include "anim/secondary_bindings.h"
#include "common/python.h"

using namespace cinder;
using namespace cinder::anim;

namespace {

// clang-format off
void bind_structs(nb::module_& m) {
    {
        using T = Sampled;
        nb::class_<T>(m, "Sampled").RESULT(bones).RESULT(palette).RESULT(morphs);
    }
    {
        using T = Node;
        nb::class_<T>(m, "Node").def(nb::init<>())
            .FIELD(clip).FIELD(parameter_x).FIELD(parameter_y).FIELD(first_child).FIELD(child_count)
            .FIELD(x).FIELD(y).FIELD(ground_speed).FIELD(cycle);
    }
    {
        using T = Playing;
        nb::class_<T>(m, "Playing").RESULT(state).RESULT(phase).RESULT(fade).RESULT(from_any);
    }
    {
        using T = Change;
        nb::class_<T>(m, "Change")
            .RESULT(time).RESULT(source).RESULT(target).RESULT(played).RESULT(phase).RESULT(exit_phase)
            .RESULT(values);
    }
    {
        using T = AnimatorState;
        nb::class_<T>(m, "AnimatorState")
            .RESULT(time).RESULT(parameters).RESULT(layers).RESULT(layer_weights).RESULT(state_weights)
            .RESULT(node_weights).RESULT(changes);
    }
}
// clang-format on

} // namespace

NB_MODULE(anim, m) {
    using namespace nb::literals;
    bind_structs(m);
    nb::enum_<Kind>(m, "Kind")
        .value("number", Kind::number)
        .value("flag", Kind::flag)
        .value("trigger", Kind::trigger);
    nb::class_<Parameter>(m, "Parameter")
        .def(nb::init<Kind, float, float>(), "kind"_a, "initial"_a, "expires"_a);
    nb::class_<Event>(m, "Event").def(nb::init<uint32_t, float>(), "name"_a, "phase"_a);
    nb::class_<State>(m, "State")
        .def(nb::init<uint32_t, int32_t, bool, float, int32_t, std::vector<Event>, bool, bool, bool, bool>(),
             "layer"_a, "root"_a, "loop"_a, "speed"_a, "match_parameter"_a, "events"_a, "synced"_a,
             "root_motion"_a, "match_distance"_a, "warp_turn"_a);
    nb::class_<Condition>(m, "Condition")
        .def(nb::init<uint32_t, float, float>(), "parameter"_a, "above"_a, "below"_a);
    nb::class_<Transition>(m, "Transition")
        .def(nb::init<int32_t, uint32_t, float, float, float, std::vector<Condition>, bool>(), "source"_a,
             "target"_a, "duration"_a, "exit_phase"_a, "start_phase"_a, "conditions"_a, "inertial"_a);
    nb::class_<Layer>(m, "Layer")
        .def(nb::init<uint32_t, std::vector<Transition>, bool, float, int32_t, std::vector<float>>(),
             "first_state"_a, "transitions"_a, "additive"_a, "weight"_a, "weight_parameter"_a, "mask"_a);
    nb::class_<Plant>(m, "Plant").def(nb::init<uint32_t, float, float>(), "foot"_a, "down"_a, "length"_a);
    nb::class_<Cycle>(m, "Cycle")
        .def(nb::init<std::vector<float>, std::vector<float>, uint32_t, std::vector<Plant>>(), "laps_at"_a,
             "phases"_a, "laps"_a, "plants"_a);
    nb::class_<Leg>(m, "Leg").def(
        nb::init<uint32_t, uint32_t, uint32_t, uint32_t, double, double, std::array<double, 3>>(), "thigh"_a,
        "knee"_a, "ankle"_a, "toe"_a, "ankle_height"_a, "toe_height"_a, "sole"_a);
    nb::class_<Planting>(m, "Planting")
        .def(nb::init<std::vector<Cycle>, std::vector<Leg>, bool, bool, bool, bool, bool, double, double,
                      double>(),
             "cycles"_a, "legs"_a, "match_rate"_a, "match_stride"_a, "lock"_a, "follow_ground"_a,
             "stepping"_a, "lag"_a, "lean"_a, "landing"_a);
    nb::class_<Rig>(m, "Rig").def(nb::init<Ints, Floats, Ints, Floats, Ints, Floats>());
    nb::class_<Channels>(m, "Channels")
        .def(nb::init<Ints, Floats, Doubles>())
        .def("sample_times", &Channels::sample_times)
        .def("jump_times", &Channels::jump_times)
        .def("evaluate", &Channels::evaluate, "rest"_a, "times"_a, "split_jumps"_a = false);
    nb::class_<Clip>(m, "Clip").def(nb::init<const Rig&, Floats, Floats, Floats, Floats>());
    nb::class_<Graph>(m, "Graph")
        .def(nb::init<const Rig&, const std::vector<Clip>&, std::vector<Parameter>, std::vector<Node>,
                      std::vector<State>, std::vector<Layer>, Planting>());
    nb::class_<Snapshot>(m, "Snapshot");
    m.def("sample", sample, "rig"_a, "clip"_a.none(), "time"_a);
    m.def("kernel_name", kernel_name);
    m.def("plane_weights", plane_weights, "points"_a, "samples"_a);

    bind_owner<System>(m, "System", tally)
        .def("__init__",
             [](Owner<System>* self, uint32_t workers) {
                 new (self) Owner<System>{make_system(workers), "animation system"};
             })
        .def("port",
             [](Owner<System>& self) {
                 return capsule_of(Port{method_of(self, set_parameters), method_of(self, hold_states),
                                        method_of(self, update), method_of(self, root_statuses),
                                        method_of(self, probes), method_of(self, plant_feet),
                                        method_of(self, foot_joints), method_of(self, set_progress)});
             })
        .def("add", method(add))
        .def("remove", method(cinder::anim::remove))
        .def("set_graph", method(set_graph))
        .def("set_parameter", method(set_parameter))
        .def("play", method(play))
        .def("bone_places", method(bone_places))
        .def("seek", method(seek))
        .def("fired", method(fired))
        .def("root_motion", method(root_motion))
        .def("pose_of", method(pose_of))
        .def("foot_joints", method(foot_joints))
        .def("animator_state", method(animator_state))
        .def("update", method(update), WithoutGil())
        .def("poses", method(poses), WithoutGil())
        .def("snapshot", method(snapshot))
        .def("restore", method(restore))
        .def("state_bytes", [](Owner<System>& self) { return as_bytes(method(state_bytes)(self)); });
    secondary::bind(m, nb::borrow<nb::class_<Owner<System>>>(m.attr("System")));
}

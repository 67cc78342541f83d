#include "anim/api.h"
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
            .FIELD(clip).FIELD(parameter).FIELD(first_child).FIELD(child_count).FIELD(threshold)
            .FIELD(ground_speed);
    }
    {
        using T = AnimatorState;
        nb::class_<T>(m, "AnimatorState")
            .RESULT(state).RESULT(phase).RESULT(parameters).RESULT(state_weights).RESULT(node_weights);
    }
}
// clang-format on

} // namespace

NB_MODULE(anim, m) {
    using namespace nb::literals;
    bind_structs(m);
    nb::class_<State>(m, "State")
        .def(nb::init<uint32_t, bool, float, int32_t>(), "root"_a, "loop"_a, "speed"_a, "match_parameter"_a);
    nb::class_<Event>(m, "Event").def(nb::init<uint32_t, float>(), "state"_a, "phase"_a);
    nb::class_<Condition>(m, "Condition")
        .def(nb::init<uint32_t, float, float>(), "parameter"_a, "above"_a, "below"_a);
    nb::class_<Transition>(m, "Transition")
        .def(nb::init<int32_t, uint32_t, float, float, std::vector<Condition>>(), "source"_a, "target"_a,
             "duration"_a, "exit_phase"_a, "conditions"_a);
    nb::class_<Rig>(m, "Rig").def(nb::init<Ints, Floats, Ints, Floats, Ints, Floats>());
    nb::class_<Clip>(m, "Clip").def(nb::init<const Rig&, Floats, Floats, Floats>());
    nb::class_<Graph>(m, "Graph")
        .def(nb::init<const Rig&, const std::vector<Clip>&, std::vector<float>, std::vector<Node>,
                      std::vector<State>, std::vector<Event>, std::vector<Transition>>());
    nb::class_<Snapshot>(m, "Snapshot");
    m.def("sample", sample, "rig"_a, "clip"_a.none(), "time"_a);

    bind_owner<System>(m, "System", tally)
        .def("__init__",
             [](Owner<System>* self) { new (self) Owner<System>{make_system(), "animation system"}; })
        .def("add", method(add))
        .def("remove", method(cinder::anim::remove))
        .def("set_graph", method(set_graph))
        .def("set_parameter", method(set_parameter))
        .def("play", method(play))
        .def("animator_state", method(animator_state))
        .def("update", method(update), WithoutGil())
        .def("evaluate", method(evaluate), WithoutGil())
        .def("snapshot", method(snapshot))
        .def("restore", method(restore))
        .def("state_bytes", [](Owner<System>& self) { return as_bytes(method(state_bytes)(self)); });
}

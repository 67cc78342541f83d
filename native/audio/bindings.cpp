#include "audio/api.h"
#include "common/python.h"

using namespace cinder;
using namespace cinder::audio;

NB_MODULE(audio, m) {
    using namespace nb::literals;
    m.attr("MASTER") = kMaster;
    nb::class_<Sample>(m, "Sample")
        .def(nb::init<std::span<const uint8_t>>())
        .def("interleaved", &Sample::interleaved)
        .def_ro("channels", &Sample::channels)
        .def_ro("rate", &Sample::rate);
    nb::class_<VoiceDesc>(m, "VoiceDesc")
        .def(nb::init<float, float, bool, std::optional<Float3>, float>(), "gain"_a, "pitch"_a, "loop"_a,
             "position"_a.none(), "full_volume_distance"_a);

    bind_owner<Engine>(m, "Engine", tally)
        .def("__init__",
             [](Owner<Engine>* self, bool headless, uint32_t sample_rate) {
                 new (self) Owner<Engine>{make_engine(headless, sample_rate), "audio engine"};
             })
        .def("device_name", method(device_name))
        .def("set_listener", method(set_listener))
        .def("render", method(render), WithoutGil())
        .def("update", method(update))
        .def("add_bus", method(add_bus))
        .def("remove_bus", method(remove_bus))
        .def("set_bus_gain", method(set_bus_gain))
        .def("read_meter", method(read_meter))
        .def("play", method(play))
        .def("is_playing", method(is_playing))
        .def("stop", method(stop))
        .def("release", method(release));
}

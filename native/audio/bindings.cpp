#include "audio/api.h"
#include "common/python.h"

using namespace cinder;
using namespace cinder::audio;

NB_MODULE(audio, m) {
    m.attr("MASTER") = kMaster;
    m.attr("MOST_BUSES") = kMostBuses;
    nb::class_<Sample>(m, "Sample")
        .def(nb::init<std::span<const uint8_t>>())
        .def("interleaved", &Sample::interleaved)
        .def_prop_ro("frames", &Sample::frames)
        .def_ro("channels", &Sample::channels)
        .def_ro("rate", &Sample::rate);
    nb::class_<SoundFile>(m, "SoundFile")
        .def(nb::init<const Bytes&>(), WithoutGil())
        .def("has_frame", &SoundFile::has_frame, WithoutGil())
        .def_ro("channels", &SoundFile::channels)
        .def_ro("can_stream", &SoundFile::can_stream);
    nb::class_<VoiceControls>(m, "VoiceControls").def(nb::init<float, float, Float3, Float3>());
    {
        using T = VoiceDesc;
        nb::class_<T>(m, "VoiceDesc")
            .def(nb::init<>())
            .FIELD(loop)
            .FIELD(spatial)
            .FIELD(priority)
            .FIELD(fade_in)
            .FIELD(attenuation)
            .FIELD(min_distance)
            .FIELD(max_distance)
            .FIELD(rolloff)
            .FIELD(doppler)
            .FIELD(downmix);
    }
    {
        using T = BusDesc;
        nb::class_<T>(m, "BusDesc")
            .def(nb::init<>())
            .FIELD(parent)
            .FIELD(gain)
            .FIELD(solo)
            .FIELD(low_pass_hz)
            .FIELD(high_pass_hz)
            .FIELD(reverb)
            .FIELD(max_voices)
            .FIELD(ducked_by)
            .FIELD(duck_gain)
            .FIELD(duck_threshold)
            .FIELD(duck_attack)
            .FIELD(duck_release);
    }

    bind_owner<Engine>(m, "Engine", tally)
        .def("__init__",
             [](Owner<Engine>* self, bool headless, uint32_t sample_rate) {
                 new (self) Owner<Engine>{make_engine(headless, sample_rate), "audio engine"};
             })
        .def("set_listener", method(set_listener))
        .def("render", method(render), WithoutGil())
        .def("recent_output", method(recent_output))
        .def("update", method(update))
        .def("take_messages", method(take_messages))
        .def("device_name", method(device_name))
        .def("device_names", method(device_names), WithoutGil())
        .def("use_device", method(use_device), WithoutGil())
        .def("is_stalled", method(is_stalled))
        .def("add_bus", method(add_bus))
        .def("remove_bus", method(remove_bus))
        .def("set_bus", method(set_bus))
        .def("read_meter", method(read_meter))
        .def("play", method(play))
        .def("stream", method(stream), WithoutGil())
        .def("is_playing", method(is_playing))
        .def("control", method(control))
        .def("stop", method(stop))
        .def("release", method(release));
}

#include "audio/output.h"

#include "audio/effects.h"

#include <miniaudio.h>

#include <cstring>
#include <future>
#include <thread>

namespace cinder::audio {
namespace {

using namespace std::chrono_literals;

// The result of `work`, or an empty one if it takes too long. `work` must own all that it touches.
template <class Work>
auto within(std::chrono::milliseconds patience, Work work) {
    std::packaged_task<decltype(work())()> task(std::move(work));
    auto result = task.get_future();
    std::thread(std::move(task)).detach();
    return result.wait_for(patience) == std::future_status::ready ? result.get() : decltype(result.get()){};
}

Bytes bytes_of(const char* text) { return {text, text + std::strlen(text)}; }

std::vector<ma_backend> real_backends() {
    std::vector<ma_backend> backends(MA_BACKEND_COUNT);
    size_t count = 0;
    ma_get_enabled_backends(backends.data(), backends.size(), &count);
    backends.resize(count);
    std::erase_if(backends,
                  [](ma_backend each) { return each == ma_backend_null || each == ma_backend_custom; });
    return backends;
}

struct Context {
    explicit Context(ma_backend backend) {
        ma_context_config config = ma_context_config_init();
        config.pulse.pApplicationName = config.jack.pClientName = "Cinder";
        is_open = ma_context_init(&backend, 1, &config, &context) == MA_SUCCESS;
    }
    Context(const Context&) = delete;
    ~Context() {
        if (is_open)
            ma_context_uninit(&context);
    }

    std::vector<ma_device_info> devices() {
        ma_device_info* found = nullptr;
        ma_uint32 count = 0;
        if (!is_open || ma_context_get_devices(&context, &found, &count, nullptr, nullptr) != MA_SUCCESS)
            return {};
        std::vector<ma_device_info> all(found, found + count);
        // ALSA's own null device takes samples as fast as they come.
        std::erase_if(all, [&](const ma_device_info& each) {
            return context.backend == ma_backend_alsa && std::string_view(each.id.alsa) == "null";
        });
        return all;
    }

    ma_context context;
    bool is_open;
};

} // namespace

struct Output::Device {
    Device(ma_backend backend, std::shared_ptr<Mailbox> box) : mailbox(std::move(box)), context(backend) {}
    ~Device() {
        if (is_open)
            ma_device_uninit(&device);
    }

    bool start(const Bytes& wanted, uint32_t sample_rate) {
        ma_device_config config = ma_device_config_init(ma_device_type_playback);
        const auto choices = wanted.empty() ? std::vector<ma_device_info>() : context.devices();
        for (const ma_device_info& choice : choices)
            if (bytes_of(choice.name) == wanted)
                config.playback.pDeviceID = &choice.id;
        if (!context.is_open || (!wanted.empty() && !config.playback.pDeviceID))
            return false;
        config.playback.format = ma_format_f32;
        config.playback.channels = kChannels;
        config.sampleRate = sample_rate;
        config.pUserData = this;
        config.dataCallback = [](ma_device* from, void* out, const void*, ma_uint32 frames) {
            Device& self = *static_cast<Device*>(from->pUserData);
            self.pulling = true;
            if (self.connected)
                self.pull(static_cast<float*>(out), frames);
            self.pulling = false;
        };
        config.notificationCallback = [](const ma_device_notification* news) {
            Device& self = *static_cast<Device*>(news->pDevice->pUserData);
            if (self.connected && news->type == ma_device_notification_type_stopped)
                self.mailbox->post("The output device stopped.");
            if (self.connected && news->type == ma_device_notification_type_rerouted)
                self.mailbox->post("The system moved the sound to another device.");
        };
        is_open = ma_device_init(&context.context, &config, &device) == MA_SUCCESS;
        if (is_open && context.context.backend != ma_backend_null)
            name = bytes_of(device.playback.name);
        return is_open && ma_device_start(&device) == MA_SUCCESS;
    }

    std::shared_ptr<Mailbox> mailbox;
    Context context;
    ma_device device;
    bool is_open = false;
    Bytes name;
    Pull pull;
    std::atomic<bool> connected{false}, pulling{false};
};

std::unique_ptr<Output> Output::open(const Bytes& name, uint32_t rate, std::shared_ptr<Mailbox> mailbox) {
    auto device = within(4s, [=]() -> std::shared_ptr<Device> {
        // A sound server can answer and still have no card, so each backend is tried all the way.
        for (const ma_backend backend : real_backends())
            if (auto tried = std::make_shared<Device>(backend, mailbox); tried->start(name, rate))
                return tried;
        return nullptr;
    });
    return device ? std::make_unique<Output>(std::move(device)) : nullptr;
}

std::unique_ptr<Output> Output::open_null(uint32_t rate, std::shared_ptr<Mailbox> mailbox) {
    auto device = std::make_shared<Device>(ma_backend_null, std::move(mailbox));
    if (!device->start({}, rate))
        throw Error("PlatformError", "could not start the audio thread; close some programs and try again");
    return std::make_unique<Output>(std::move(device));
}

std::vector<Bytes> Output::names() {
    return within(1s, [] {
        std::vector<Bytes> found;
        for (const ma_backend backend : real_backends())
            if (found.empty())
                for (const ma_device_info& each : Context(backend).devices())
                    found.push_back(bytes_of(each.name));
        return found;
    });
}

Output::~Output() {
    device_->connected = false;
    while (device_->pulling)
        std::this_thread::yield();
    within(500ms, [device = std::move(device_)]() mutable {
        device.reset();
        return true;
    });
}

void Output::begin(Pull pull) {
    device_->pull = std::move(pull);
    device_->connected = true;
}

const Bytes& Output::name() const { return device_->name; }

} // namespace cinder::audio

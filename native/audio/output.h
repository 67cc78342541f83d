#pragma once

#include "audio/mailbox.h"

#include <functional>

namespace cinder::audio {

// An open device. A hung sound server blocks whoever talks to it, so all talking is done on threads that can
// be left behind.
class Output {
public:
    using Pull = std::function<void(float* frames, uint32_t count)>;

    // The default device if the name is empty, and null if it will not open. It plays silence until `begin`.
    static std::unique_ptr<Output> open(const Bytes& name, uint32_t sample_rate, std::shared_ptr<Mailbox>);
    // Pulls in real time, and throws the mix away.
    static std::unique_ptr<Output> open_null(uint32_t sample_rate, std::shared_ptr<Mailbox>);
    static std::vector<Bytes> names();

    struct Device;
    explicit Output(std::shared_ptr<Device> device) : device_(std::move(device)) {}
    Output(const Output&) = delete;
    // Once this returns, the pull is never called again.
    ~Output();

    void begin(Pull);
    const Bytes& name() const;

private:
    std::shared_ptr<Device> device_;
};

} // namespace cinder::audio

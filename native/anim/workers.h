#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace cinder::anim {

// Threads that help the caller through a range. They start when a range is first long enough to share.
class Workers {
public:
    using Job = std::function<void(size_t first, size_t end)>;

    explicit Workers(uint32_t count) : count_(count) {}
    ~Workers();

    // Covers [0, size) in batches, and returns when all are done.
    void run(size_t size, size_t batch, const Job&);

private:
    void serve();
    void take_batches();

    uint32_t count_;
    std::vector<std::thread> threads_;
    std::mutex mutex_;
    std::condition_variable started_, finished_;
    const Job* job_ = nullptr;
    size_t size_ = 0, batch_ = 0, busy_ = 0;
    std::atomic<size_t> next_{0};
    std::exception_ptr failure_;
    bool closing_ = false;
};

} // namespace cinder::anim

#include "anim/workers.h"

#include <algorithm>
#include <utility>

namespace cinder::anim {

Workers::~Workers() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    started_.notify_all();
    for (std::thread& thread : threads_)
        thread.join();
}

void Workers::run(size_t size, size_t batch, const Job& job) {
    if (count_ == 0 || size < 2 * batch)
        return job(0, size);
    while (threads_.size() < count_)
        threads_.emplace_back([this] { serve(); });
    std::unique_lock lock(mutex_);
    job_ = &job;
    size_ = size;
    batch_ = batch;
    next_ = 0;
    lock.unlock();
    started_.notify_all();
    take_batches();
    lock.lock();
    // Only those that joined in are waited for, so a thread that is slow to wake costs nothing.
    finished_.wait(lock, [&] { return busy_ == 0; });
    job_ = nullptr;
    if (failure_)
        std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        started_.wait(lock, [&] { return closing_ || (job_ && next_ < size_); });
        if (closing_)
            return;
        ++busy_;
        lock.unlock();
        take_batches();
        lock.lock();
        if (--busy_ == 0)
            finished_.notify_one();
    }
}

void Workers::take_batches() {
    for (size_t first = next_.fetch_add(batch_); first < size_; first = next_.fetch_add(batch_)) {
        try {
            (*job_)(first, std::min(first + batch_, size_));
        } catch (...) {
            const std::lock_guard lock(mutex_);
            failure_ = std::current_exception();
        }
    }
}

} // namespace cinder::anim

#include "util/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace whichtests {

unsigned get_worker_count() {
    static const unsigned count = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
    return count;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t index, unsigned worker)>& work) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::pair<std::size_t, std::exception_ptr>> failures(get_worker_count(), {count, nullptr});
    const auto take_work = [&](unsigned worker) {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                work(index, worker);
            } catch (...) {
                next = count;
                failures[worker] = {index, std::current_exception()};
            }
        }
    };
    std::vector<std::thread> threads;
    for (unsigned worker = 1; worker < std::min<std::size_t>(get_worker_count(), count); ++worker)
        threads.emplace_back(take_work, worker);
    take_work(0);
    for (std::thread& thread : threads)
        thread.join();
    if (const auto first = std::ranges::min(failures, {}, [](const auto& failure) { return failure.first; });
        first.second)
        std::rethrow_exception(first.second);
}

} // namespace whichtests

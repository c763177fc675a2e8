#pragma once

#include <cstddef>
#include <functional>

namespace whichtests {

unsigned get_worker_count();

/// Calls `work(index, worker)` for each index below `count`, handed out in order over get_worker_count() threads.
/// An exception stops the handing out. That of the lowest index is thrown again here.
void parallel_for(std::size_t count, const std::function<void(std::size_t index, unsigned worker)>& work);

} // namespace whichtests

// Launches through the process's one `LaunchBatcher`. Every other use of the device flushes first.
#ifndef WEFT_SRC_GPU_GRAPHS_HPP
#define WEFT_SRC_GPU_GRAPHS_HPP

#include "driver/launch_batcher.hpp"

namespace weft::detail::graphs {

void launch(const LaunchShape &shape, std::span<const std::byte> parameter, bool may_hold);

void flush();
/// For a caller that cannot throw. The next `flush` reports its failure.
void flush_quietly() noexcept;
/// Flushes, and holds nothing back from now on.
void stop() noexcept;

} // namespace weft::detail::graphs

#endif

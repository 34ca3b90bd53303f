// The program's own waits and timing events, which must come after the launches that are held back.
// Weft's link flags send the calls here.
#include "gpu/graphs.hpp"
#include "gpu/vendor.hpp"

#if defined(WEFT_NVIDIA)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define WEFT_AFTER_FLUSH(symbol, parameters, arguments)                                            \
  extern "C" cudaError_t __real_##symbol parameters;                                               \
  extern "C" [[gnu::weak, gnu::visibility("default")]] cudaError_t __wrap_##symbol parameters {    \
    weft::detail::graphs::flush_quietly();                                                         \
    return __real_##symbol arguments;                                                              \
  }

WEFT_AFTER_FLUSH(cudaDeviceSynchronize, (), ())
WEFT_AFTER_FLUSH(cudaStreamSynchronize, (cudaStream_t stream), (stream))
WEFT_AFTER_FLUSH(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), (event, stream))
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif

// What a file needs whose reductions leave their results on the device.
#ifndef WEFT_DETAIL_GENERATED_DEFERRED_HPP
#define WEFT_DETAIL_GENERATED_DEFERRED_HPP

#include <weft/detail/deferred/calls.hpp>
#include <weft/detail/deferred/descriptors.hpp>

#endif

# find_package(Weft) gives weft_add_kernels(), Weft::weftc, Weft::serial, and Weft::<backend> for
# each installed runtime.

if(CMAKE_VERSION VERSION_LESS 3.24)
  set(Weft_FOUND FALSE)
  set(Weft_NOT_FOUND_MESSAGE "Weft needs CMake 3.24 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/WeftTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WeftKernels.cmake")

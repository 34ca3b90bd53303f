cmake_minimum_required(VERSION 3.24)
project(Fetcher CXX)

include(FetchContent)
FetchContent_Declare(Weft GIT_REPOSITORY "${URL}" GIT_TAG HEAD)
FetchContent_MakeAvailable(Weft)

# Building weftc a second time takes minutes, so a test may lend the one that it has.
if(NOT WEFT_BUILD_COMPILER)
  add_executable(Weft::weftc IMPORTED)
  set_target_properties(Weft::weftc PROPERTIES IMPORTED_LOCATION "${WEFTC}")
endif()

add_executable(example "${weft_SOURCE_DIR}/examples/lennard_jones/lennard_jones.cpp")
weft_add_kernels(example BACKEND pthreads)

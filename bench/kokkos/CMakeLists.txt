# The Kokkos peers, as a module that the benchmark loads. It is a project of its own because a Kokkos
# installation brings its own compiler and flags, and serves one kind of hardware.
cmake_minimum_required(VERSION 3.24)
project(WeftBenchKokkos CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Kokkos 4 REQUIRED)

add_library(peers MODULE loops.cpp teams.cpp atomics.cpp conjugate_gradients.cpp lennard_jones.cpp)
set_target_properties(peers PROPERTIES PREFIX "")
target_include_directories(peers PRIVATE ..)
target_link_libraries(peers PRIVATE Kokkos::kokkos)

# Only the time that it takes to compile matters.
add_library(one_kernel OBJECT EXCLUDE_FROM_ALL one_kernel.cpp)
target_link_libraries(one_kernel PRIVATE Kokkos::kokkos)

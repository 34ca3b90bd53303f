# For each back end: a program whose kernel calls into a library, and one that has no kernel of its
# own and never mentions Weft.
cmake_minimum_required(VERSION 3.24)
project(Consumer CXX)

find_package(Weft REQUIRED)
add_compile_options(-Wall -Wextra -Werror)
add_subdirectory(library)

function(add_programs backend)
  add_executable(app-${backend})
  weft_add_kernels(app-${backend} BACKEND ${backend})
  target_sources(app-${backend} PRIVATE app.cpp)
  target_link_libraries(app-${backend} weights-${backend})
  target_compile_definitions(app-${backend} PRIVATE "LABEL=\"two words, a comma\"")
  target_compile_options(app-${backend} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-DCOUNT=1000>)

  add_executable(plain-${backend} plain.cpp)
  target_link_libraries(plain-${backend} PRIVATE weights-${backend})
endfunction()

foreach(backend IN LISTS BACKENDS)
  add_programs(${backend})
endforeach()

# The headers alone, as Weft::serial, and a static and a shared library for each back end.

file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
install(DIRECTORY include/ DESTINATION include)
install(FILES gdb/weft_gdb.py DESTINATION share/weft)

add_library(weft-headers INTERFACE)
target_include_directories(weft-headers INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_compile_features(weft-headers INTERFACE cxx_std_20)

add_library(weft-serial INTERFACE)
target_link_libraries(weft-serial INTERFACE weft-headers)
target_compile_options(weft-serial INTERFACE -Wno-attributes)

foreach(name headers serial)
  add_library(Weft::${name} ALIAS weft-${name})
  set_target_properties(weft-${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS weft-${name} EXPORT WeftTargets)
endforeach()

# weft_add_runtime(<backend> SOURCES <files> CXX_FLAGS <flags> LINK_FLAGS <flags>
#                  [GPU_COMPILER nvcc|hipcc GPU_FLAGS <flags> GPU_LINK_FLAGS <flags> WRAP <symbols>
#                   OPENMP_LIBRARY <flags>])
#
# The flags reach users through the CMake target, the pkg-config file and weft++. CXX_FLAGS are for
# every file of a program, and the GPU flags for what the GPU compiler builds. WRAP is for the
# linker's --wrap. OPENMP_LIBRARY is what hipcc's OpenMP code links.
function(weft_add_runtime backend)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" GPU_COMPILER
    "SOURCES;CXX_FLAGS;LINK_FLAGS;GPU_FLAGS;GPU_LINK_FLAGS;WRAP;OPENMP_LIBRARY")
  string(TOUPPER ${backend} BACKEND)
  set(static weft-${backend})
  set(shared weft-${backend}-shared)
  set(either weft-${backend}-either)
  # Changes no value, and is Clang's default. Without it GCC vectorises no conditional arithmetic.
  list(APPEND arg_CXX_FLAGS -fno-trapping-math)
  # A short loop that happens to cross a cache line can take a sixth longer.
  if(NOT arg_GPU_COMPILER)
    list(APPEND arg_CXX_FLAGS -falign-loops=32)
  endif()
  list(TRANSFORM arg_WRAP PREPEND --wrap=)
  string(JOIN , wraps ${arg_WRAP})

  add_library(${static} STATIC ${arg_SOURCES})
  target_include_directories(${static} PRIVATE src)
  set_target_properties(${static} PROPERTIES EXPORT_NAME ${backend}-static)

  list(FILTER arg_SOURCES INCLUDE REGEX TARGET_OBJECTS)
  add_library(${shared} SHARED ${arg_SOURCES} $<TARGET_OBJECTS:${static}>)
  add_library(Weft::${backend}-shared ALIAS ${shared})
  set_target_properties(${shared} PROPERTIES
    EXPORT_NAME ${backend}-shared
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH_USE_LINK_PATH ON)
  # Its threads and its memory outlive the plug-in that loaded it.
  target_link_options(${shared} PRIVATE LINKER:-z,nodelete)
  if(arg_GPU_COMPILER)
    # So must a library's kernels, which the GPU may still be running.
    target_link_options(${shared} INTERFACE LINKER:-z,nodelete)
  endif()

  foreach(library IN ITEMS ${static} ${shared})
    set_target_properties(${library} PROPERTIES
      ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
      POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${library} PUBLIC WEFT_BACKEND_${BACKEND})
    target_compile_options(${library} PUBLIC ${arg_CXX_FLAGS})
    target_link_libraries(${library} PUBLIC weft-headers ${arg_LINK_FLAGS} -lpthread -ldl)
    if(wraps)
      target_link_options(${library} PUBLIC -Wl,${wraps})
    endif()
  endforeach()

  # A process must have one runtime, so only a program that is linked as a whole gets the static
  # one. weft_add_kernels() sets the property of Weft::headers.
  string(CONCAT is_shared "$<OR:$<IN_LIST:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY$<SEMICOLON>MODULE_LIBRARY>,"
    "$<BOOL:$<TARGET_PROPERTY:WEFT_SHARED_RUNTIME>>,"
    "$<BOOL:$<TARGET_PROPERTY:weft-headers,WEFT_SHARED_RUNTIME_${backend}>>>")
  add_library(${either} INTERFACE)
  add_library(Weft::${backend} ALIAS ${either})
  target_link_libraries(${either} INTERFACE
    "$<IF:${is_shared},$<TARGET_NAME:${shared}>,$<TARGET_NAME:${static}>>")
  set_target_properties(${either} PROPERTIES
    EXPORT_NAME ${backend}
    WEFT_GPU_COMPILER "${arg_GPU_COMPILER}"
    EXPORT_PROPERTIES WEFT_GPU_COMPILER)
  install(TARGETS ${static} ${shared} ${either} EXPORT WeftTargets DESTINATION lib)
  weft_describe_runtime(${backend} "${wraps}")

  set(to_linker -Wl,)
  if(arg_GPU_COMPILER STREQUAL nvcc)
    list(TRANSFORM arg_CXX_FLAGS PREPEND -Xcompiler=)
    set(to_linker -Xlinker=)
    set(shared_flags -cudart=shared)
  endif()
  list(APPEND shared_flags "${to_linker}-rpath=\${libdir}")
  if(arg_GPU_COMPILER)
    list(APPEND shared_flags ${to_linker}-znodelete)
  endif()
  set(libs ${arg_LINK_FLAGS} ${arg_GPU_LINK_FLAGS} -lpthread -ldl)
  if(wraps)
    list(APPEND libs ${to_linker}${wraps})
  endif()
  weft_add_pkg_config(${static} "${arg_CXX_FLAGS};${arg_GPU_FLAGS}" "${libs};${to_linker}-znodelete")
  weft_add_pkg_config(${shared} "${arg_CXX_FLAGS};${arg_GPU_FLAGS}" "${libs};${shared_flags}")
endfunction()

# Writes the arguments of weft_add_runtime() for weft++: on each line, a keyword and one value.
function(weft_describe_runtime backend wraps)
  list(APPEND arg_LINK_FLAGS -lpthread -ldl)
  if(wraps)
    list(APPEND arg_LINK_FLAGS -Wl,${wraps})
  endif()
  set(text "")
  foreach(keyword IN ITEMS CXX_FLAGS LINK_FLAGS GPU_COMPILER GPU_FLAGS GPU_LINK_FLAGS OPENMP_LIBRARY)
    foreach(value IN LISTS arg_${keyword})
      string(APPEND text "${keyword} ${value}\n")
    endforeach()
  endforeach()
  set(file "${PROJECT_BINARY_DIR}/lib/weft/${backend}.flags")
  file(CONFIGURE OUTPUT "${file}" CONTENT "${text}" @ONLY)
  install(FILES "${file}" DESTINATION lib/weft)
endfunction()

function(weft_add_pkg_config library cflags libs)
  string(JOIN " " pc_cflags ${cflags})
  string(JOIN " " pc_libs ${libs})
  set(pc_file "${PROJECT_BINARY_DIR}/lib/pkgconfig/${library}.pc")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/weft.pc.in" "${pc_file}" @ONLY)
  install(FILES "${pc_file}" DESTINATION lib/pkgconfig)
endfunction()

include(WeftChooseBackends)
weft_choose_backends(backends)

# Compiles sources that are the same code for every back end, once.
function(weft_add_shared_objects name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name} PRIVATE src)
  # Any back end would do: with none, the headers are those of the serial program.
  target_compile_definitions(${name} PRIVATE WEFT_BACKEND_PTHREADS)
  target_compile_options(${name} PRIVATE -fopenmp-simd -fno-trapping-math)
  target_link_libraries(${name} PRIVATE weft-headers)
endfunction()

set(openmp_sources src/cpu/start_openmp.cpp)
set(pool_sources src/cpu/start_pthreads.cpp src/cpu/pthreads_placement.cpp)
set(emulated_sources src/driver/emulated_driver.cpp)
# It tells tools which back end is running.
set(tool_sources src/profile/kokkos_tool.cpp)
file(GLOB gpu_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" src/gpu/*.cpp)
list(APPEND gpu_sources src/interpose/vendor_copies.cpp src/interpose/vendor_waits.cpp)
file(GLOB common_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" src/*/*.cpp)
list(REMOVE_ITEM common_sources
  ${openmp_sources} ${pool_sources} ${emulated_sources} ${tool_sources} ${gpu_sources})

weft_add_shared_objects(weft-common ${common_sources})
weft_add_shared_objects(weft-pool ${pool_sources})
set(common $<TARGET_OBJECTS:weft-common> ${tool_sources})
set(pool $<TARGET_OBJECTS:weft-pool>)

# Reproducible sums rely on the order of their roundings, whatever flags the project has.
set_source_files_properties(src/cpu/binned_sum.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-fast-math")

# Relocatable device code lets a kernel call a [[weft::callable]] function of another file. Without
# the -Werror, nvcc silently drops some calls from device code to host code.
set(nvcc_flags -rdc=true --expt-relaxed-constexpr -Werror=cross-execution-space-call)

# See src/gpu/registration.cpp and src/interpose/vendor_*.cpp.
set(cudart_wraps __cudaRegisterFatBinary cudaHostRegister cudaHostUnregister
  cudaDeviceSynchronize cudaStreamSynchronize cudaEventRecord)
set(hip_wraps hipHostRegister hipHostUnregister hipMemcpyWithStream
  hipMemcpyHtoD hipMemcpyHtoDAsync hipMemcpyDtoH hipMemcpyDtoHAsync)
foreach(copy IN ITEMS Memcpy Memcpy2D Memcpy3D MemcpyToSymbol MemcpyFromSymbol Memcpy2DToArray
    Memcpy2DFromArray)
  list(APPEND cudart_wraps cuda${copy} cuda${copy}Async cuda${copy}_ptds cuda${copy}Async_ptsz)
  list(APPEND hip_wraps hip${copy} hip${copy}Async)
endforeach()

if(openmp IN_LIST backends)
  weft_add_runtime(openmp SOURCES ${common} ${openmp_sources} ${emulated_sources}
    CXX_FLAGS -fopenmp LINK_FLAGS -fopenmp)
endif()

if(pthreads IN_LIST backends)
  weft_add_runtime(pthreads SOURCES ${common} ${pool} ${emulated_sources} CXX_FLAGS -fopenmp-simd)
endif()

if(cuda IN_LIST backends)
  weft_add_runtime(cuda SOURCES ${common} ${pool} ${gpu_sources} CXX_FLAGS -fopenmp-simd
    WRAP ${cudart_wraps} GPU_COMPILER nvcc GPU_FLAGS ${nvcc_flags})
  target_link_libraries(weft-cuda PUBLIC CUDA::cudart_static)
  target_link_libraries(weft-cuda-shared PUBLIC CUDA::cudart)
endif()

if(hip IN_LIST backends AND WEFT_HIP_PLATFORM STREQUAL amd)
  weft_hipcc_linker_flags(linker_flags openmp_library)
  weft_add_runtime(hip SOURCES ${common} ${pool} ${gpu_sources} CXX_FLAGS -fopenmp-simd
    GPU_COMPILER hipcc GPU_FLAGS -fgpu-rdc -Xarch_device -fno-openmp-simd
    GPU_LINK_FLAGS -fgpu-rdc -Wl,-z,noexecstack ${linker_flags} WRAP ${hip_wraps}
    OPENMP_LIBRARY ${openmp_library})
  target_compile_definitions(weft-hip PRIVATE __HIP_PLATFORM_AMD__)
  target_include_directories(weft-hip SYSTEM PRIVATE "${HIP_INCLUDE_DIR}")
  target_link_libraries(weft-hip PUBLIC "${HIP_LIBRARY}")
  target_link_libraries(weft-hip-shared PUBLIC "${HIP_LIBRARY}")
elseif(hip IN_LIST backends)
  set(compatibility weft/compat/hip5_on_cuda13.h)
  if(NOT HIP_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    list(APPEND nvcc_flags "-isystem=${HIP_INCLUDE_DIR}")
  endif()
  weft_add_runtime(hip SOURCES ${common} ${pool} ${gpu_sources} CXX_FLAGS -fopenmp-simd
    WRAP ${cudart_wraps} GPU_COMPILER nvcc
    GPU_FLAGS ${nvcc_flags} -x=cu -D__HIP_PLATFORM_NVIDIA__ --pre-include=${compatibility})
  target_compile_definitions(weft-hip PRIVATE __HIP_PLATFORM_NVIDIA__)
  target_compile_options(weft-hip PRIVATE -include ${compatibility})
  target_include_directories(weft-hip SYSTEM PRIVATE "${HIP_INCLUDE_DIR}")
  target_link_libraries(weft-hip PUBLIC CUDA::cudart_static)
  target_link_libraries(weft-hip-shared PUBLIC CUDA::cudart)
endif()

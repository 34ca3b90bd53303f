# weft_add_kernels(<target> [BACKEND cuda|hip|openmp|pthreads|serial|auto]
#                  [SOURCES <files>] [OPTIONS <weftc options>])
#
# Builds the target from weftc's translation of its sources, and links it with the runtime.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)
include("${CMAKE_CURRENT_LIST_DIR}/WeftGpu.cmake")

function(weft_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" BACKEND "SOURCES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "weft_add_kernels: unknown or incomplete arguments: "
      ${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES})
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "weft_add_kernels: there is no target '${target}'")
  endif()
  _weft_resolve_backend("${arg_BACKEND}" backend)

  # target_link_libraries() would commit the user to one of its two signatures. What links a library
  # gets the back end too, because Weft's types differ from one back end to another.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Weft::${backend})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Weft::${backend})
  if(backend STREQUAL "serial")
    return()
  endif()
  if(backend MATCHES "^(cuda|hip)$")
    _weft_use_gpu_compiler(${target} ${backend})
  endif()
  if("--separate-memory" IN_LIST arg_OPTIONS)
    target_compile_definitions(${target} PUBLIC WEFT_SEPARATE_MEMORY)
  endif()

  if(NOT TARGET Weft::weftc)
    message(FATAL_ERROR "weft_add_kernels: this Weft was built without weftc")
  endif()
  # At the end of the directory, so as not to miss a source that is added after this call.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _weft_translate_sources
    ${target} ${backend} [==[${arg_SOURCES}]==] [==[${arg_OPTIONS}]==])")
endfunction()

function(_weft_resolve_backend requested result)
  set(installed serial)
  foreach(backend IN ITEMS pthreads openmp hip cuda)
    if(TARGET Weft::${backend})
      list(PREPEND installed ${backend})
    endif()
  endforeach()

  if(requested MATCHES "^(auto)?$")
    foreach(backend IN LISTS installed)
      _weft_lacks_gpu(${backend} unusable)
      if(NOT unusable)
        set(requested ${backend})
        break()
      endif()
    endforeach()
    message(STATUS "Weft back end: ${requested}")
  elseif(NOT requested IN_LIST installed)
    list(JOIN installed ", " installed)
    message(FATAL_ERROR "weft_add_kernels: no back end '${requested}'; this Weft has ${installed}")
  endif()
  set(${result} ${requested} PARENT_SCOPE)
endfunction()

# Replaces the chosen sources of the target, or all its C++ sources, by their translations.
function(_weft_translate_sources target backend chosen options)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_target_property(source_dir ${target} SOURCE_DIR)
  set(originals "")
  foreach(source IN LISTS chosen)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND originals "${source}")
  endforeach()

  set(kept "")
  foreach(source IN LISTS sources)
    if(source MATCHES "\\$<.*\\.(cpp|cc|cxx|c\\+\\+|C)>" AND NOT chosen)
      message(FATAL_ERROR "weft_add_kernels: cannot tell which file '${source}' is; give SOURCES")
    endif()
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${source_dir}" NORMALIZE OUTPUT_VARIABLE path)
    if(NOT chosen AND path MATCHES "\\.(cpp|cc|cxx|c\\+\\+|C)$")
      get_source_file_property(path "${source}" TARGET_DIRECTORY ${target} LOCATION)
      list(APPEND originals "${path}")
    elseif(NOT path IN_LIST originals)
      list(APPEND kept "${source}")
    endif()
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES "${kept}")
  list(REMOVE_DUPLICATES originals)

  set(configurations ${CMAKE_CONFIGURATION_TYPES})
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  foreach(source IN LISTS originals)
    if(multi_config)
      foreach(configuration IN LISTS configurations)
        _weft_translate(${target} ${backend} "${source}" ${configuration} "${options}")
      endforeach()
    else()
      _weft_translate(${target} ${backend} "${source}" "${CMAKE_BUILD_TYPE}" "${options}")
    endif()
  endforeach()
endfunction()

function(_weft_translate target backend source configuration options)
  cmake_path(GET source STEM LAST_ONLY stem)
  cmake_path(GET source PARENT_PATH directory)
  string(MD5 id "${source} ${configuration}")
  string(SUBSTRING ${id} 0 8 id)
  set(base "${CMAKE_CURRENT_BINARY_DIR}/${target}.weft/${id}/${stem}")

  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FLAGS)
    get_property(own SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    set_property(SOURCE "${base}.cpp" TARGET_DIRECTORY ${target} PROPERTY ${property} "${own}")
    set(${property} "${own}")
  endforeach()
  set_property(SOURCE "${base}.cpp" TARGET_DIRECTORY ${target}
    APPEND PROPERTY COMPILE_OPTIONS "-iquote${directory}")

  # Only file(GENERATE) evaluates the target's flags as they are for C++.
  string(TOUPPER "${configuration}" upper)
  file(GENERATE OUTPUT "${base}.cmake"
    CONTENT "set(weftc [==[$<TARGET_FILE:Weft::weftc>;--backend=${backend};${options}]==])
set(source [==[${source}]==])
set(base [==[${base}]==])
set(directories [==[${INCLUDE_DIRECTORIES};$<TARGET_PROPERTY:INCLUDE_DIRECTORIES>]==])
set(implicit_directories [==[${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}]==])
set(definitions [==[$<TARGET_PROPERTY:COMPILE_DEFINITIONS>;${COMPILE_DEFINITIONS}]==])
set(standards [==[cxx_std_$<TARGET_PROPERTY:CXX_STANDARD>;$<TARGET_PROPERTY:COMPILE_FEATURES>]==])
set(extensions [==[$<TARGET_PROPERTY:CXX_EXTENSIONS>]==])
set(options [==[SHELL:${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${upper}} \
$<TARGET_PROPERTY:COMPILE_FLAGS> ${COMPILE_FLAGS};\
$<TARGET_PROPERTY:COMPILE_OPTIONS>;${COMPILE_OPTIONS}]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WeftTranslate.cmake]==])
"
    CONDITION "$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:${configuration}>>" TARGET ${target})

  cmake_path(GET source FILENAME name)
  add_custom_command(OUTPUT "${base}.cpp"
    COMMAND "${CMAKE_COMMAND}" -P "${base}.cmake"
    DEPENDS "${source}" "${base}.cmake" Weft::weftc
    DEPFILE "${base}.d"
    COMMENT "Translating ${name} for ${backend}"
    VERBATIM)

  # CMake attaches a custom command only to the targets of its own directory.
  get_target_property(binary_dir ${target} BINARY_DIR)
  if(NOT binary_dir STREQUAL CMAKE_CURRENT_BINARY_DIR)
    add_custom_target(${target}-weft-${id} DEPENDS "${base}.cpp")
    add_dependencies(${target} ${target}-weft-${id})
    set_property(SOURCE "${base}.cpp" TARGET_DIRECTORY ${target} PROPERTY GENERATED ON)
  endif()

  target_sources(${target} PRIVATE "$<$<CONFIG:${configuration}>:${base}.cpp>")
  set_source_files_properties("${base}.cpp" TARGET_DIRECTORY ${target} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON CXX_SCAN_FOR_MODULES OFF)
  if(backend MATCHES "^(cuda|hip)$")
    _weft_mark_gpu_source(${target} ${backend} "${base}.cpp")
  endif()
endfunction()

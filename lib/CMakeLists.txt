option(WEFT_UNITY_BUILD "Compile each folder of the compiler as one file" ON)

# One library for each layer. The arguments are the layers beneath it.
function(weft_add_layer layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp ${layer}/*.h)
  add_library(Weft${layer} STATIC ${sources})
  set_target_properties(Weft${layer} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(Weft${layer} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  set_target_properties(Weft${layer} PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  list(TRANSFORM ARGN PREPEND Weft)
  target_link_libraries(Weft${layer} PUBLIC ${ARGN})
endfunction()

weft_add_layer(Support)
weft_add_layer(Model Support)
weft_add_layer(Frontend Model)
weft_add_layer(Lower Model)
weft_add_layer(Emit Model)
weft_add_layer(Driver Frontend Lower Emit)
weft_add_layer(Toolchain)

target_link_libraries(WeftSupport PUBLIC ClangLibraries::LLVM fmt::fmt)
target_link_libraries(WeftFrontend PUBLIC ClangLibraries::Clang)
# GCC 12 sees overlaps in `"text" + std::string()` (its bug 105329), and takes the sources of a unity
# build for headers.
foreach(base IN ITEMS WeftSupport WeftToolchain)
  target_compile_options(${base} PUBLIC "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-subobject-linkage>")
endforeach()
target_precompile_headers(WeftFrontend PRIVATE Frontend/AST/ClangHeaders.h)
# Without optimisation, GCC takes LLVM's placement new and delete for a mismatched pair.
set_source_files_properties(Frontend/Parse/Attributes.cpp Frontend/Parse/CompilerMacros.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-mismatched-new-delete)
target_compile_definitions(WeftDriver PRIVATE
  WEFT_VERSION="${PROJECT_VERSION}"
  WEFT_CLANG_RESOURCE_DIR="${ClangLibraries_RESOURCE_DIR}"
  WEFT_SOURCE_INCLUDE_DIR="${PROJECT_SOURCE_DIR}/runtime/include")
target_link_libraries(WeftToolchain PUBLIC ClangLibraries::Clang)
target_compile_definitions(WeftToolchain PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

# Finds the shared clang-cpp and LLVM libraries through llvm-config. Clang's own CMake package would
# also demand every tool and optional library that the distribution built LLVM with.
#
#   LLVM_CONFIG                   set it to choose an installation
#   ClangLibraries::LLVM          imported targets
#   ClangLibraries::Clang
#   ClangLibraries_RESOURCE_DIR   holds Clang's built-in headers
#   ClangLibraries_TOOLS_DIR      holds lit and FileCheck

set(major ${ClangLibraries_FIND_VERSION_MAJOR})
find_program(LLVM_CONFIG NAMES llvm-config-${major} llvm-config HINTS /usr/lib/llvm-${major}/bin)

if(LLVM_CONFIG)
  foreach(query version includedir libdir bindir has-rtti)
    execute_process(COMMAND "${LLVM_CONFIG}" --${query}
      OUTPUT_VARIABLE llvm_${query} OUTPUT_STRIP_TRAILING_WHITESPACE)
  endforeach()
  string(REGEX MATCH "^[0-9]+" major "${llvm_version}")
  find_path(CLANG_INCLUDE_DIR clang/Tooling/Tooling.h PATHS "${llvm_includedir}" NO_DEFAULT_PATH)
  # Debian puts the unversioned link in a package of its own.
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" abi "${llvm_version}")
  find_library(CLANG_LIBRARY NAMES clang-cpp libclang-cpp.so.${abi}
    PATHS "${llvm_libdir}" NO_DEFAULT_PATH)
  find_library(LLVM_LIBRARY NAMES LLVM LLVM-${major} PATHS "${llvm_libdir}" NO_DEFAULT_PATH)
  set(ClangLibraries_RESOURCE_DIR "${llvm_libdir}/clang/${major}")
  set(ClangLibraries_TOOLS_DIR "${llvm_bindir}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ClangLibraries
  REQUIRED_VARS CLANG_LIBRARY LLVM_LIBRARY CLANG_INCLUDE_DIR LLVM_CONFIG
  VERSION_VAR llvm_version
  REASON_FAILURE_MESSAGE "On Debian, scripts/install-dependencies installs them. \
-DWEFT_BUILD_COMPILER=OFF builds the runtime alone.")

if(ClangLibraries_FOUND AND NOT TARGET ClangLibraries::Clang)
  add_library(ClangLibraries::LLVM SHARED IMPORTED)
  set_target_properties(ClangLibraries::LLVM PROPERTIES
    IMPORTED_LOCATION "${LLVM_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${llvm_includedir}")
  if(NOT llvm_has-rtti)
    target_compile_options(ClangLibraries::LLVM INTERFACE -fno-rtti)
  endif()

  add_library(ClangLibraries::Clang SHARED IMPORTED)
  set_target_properties(ClangLibraries::Clang PROPERTIES
    IMPORTED_LOCATION "${CLANG_LIBRARY}"
    INTERFACE_LINK_LIBRARIES ClangLibraries::LLVM)
endif()

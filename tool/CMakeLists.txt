add_executable(weftc weftc.cpp)
add_executable(Weft::weftc ALIAS weftc)
target_link_libraries(weftc PRIVATE WeftDriver)
set_target_properties(weftc PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS weftc EXPORT WeftTargets DESTINATION bin)

# The installed prefix, its CMake package and its archive. The layout is the build tree's, and is
# fixed, since the programs find their files by it.

include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/warpcheck)

# warpcheck_install(TARGET NAME [install-argument...]) exports the target as warpcheck::NAME.
function(warpcheck_install target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT warpcheck ${ARGN} INCLUDES DESTINATION include)
endfunction()

warpcheck_install(warpcheck_kernels kernels DESTINATION lib)
if(TARGET warpcheck_kernels_cusparse)
  warpcheck_install(warpcheck_kernels_cusparse kernels_cusparse DESTINATION lib)
endif()
install(DIRECTORY kernels/include/ DESTINATION include)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/warpcheck)
install(DIRECTORY ci/templates DESTINATION share/doc/warpcheck/ci)
install(DIRECTORY docs examples DESTINATION share/doc/warpcheck
  REGEX "/(docs/CMakeLists.txt|snippets|tests|build[^/]*|warpcheck-out)$" EXCLUDE)

set(rapidcheck_is_bundled OFF)
if(WARPCHECK_BUILD_HARNESS)
  warpcheck_install(warpcheck_command command DESTINATION bin)
  warpcheck_install(warpcheck_library warpcheck DESTINATION lib)
  warpcheck_install(warpcheck_main main DESTINATION lib)
  warpcheck_install(warpcheck_headers detail_headers)
  warpcheck_install(warpcheck_reference detail_reference DESTINATION lib)
  set(modules warpcheck_module_shipped warpcheck_module_cusparse)
  install(TARGETS warpcheck_simulator warpcheck_driver warpcheck_models ${modules} DESTINATION lib/warpcheck)
  install(DIRECTORY harness/include/ properties/include/ DESTINATION include)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/share/warpcheck" DESTINATION share)

  # The loader tries a toolkit that ci/install put into the prefix, that of the build, and NVIDIA's
  # usual place, before those that it always does.
  cmake_path(GET CUDA_cudart_LIBRARY PARENT_PATH runtime_dir)
  set_target_properties(warpcheck_command PROPERTIES
    INSTALL_RPATH "$ORIGIN/../lib/warpcheck/toolkit/lib;${runtime_dir};/usr/local/cuda/lib64")
  set_target_properties(${modules} PROPERTIES
    INSTALL_RPATH "$ORIGIN/toolkit/lib;${runtime_dir};/usr/local/cuda/lib64")

  # A user needs no -dev package: the other libraries are headers or are bundled, but for the shared
  # libraries of zlib and elfutils.
  target_link_libraries(warpcheck_library INTERFACE "$<INSTALL_INTERFACE:-l:libz.so.1;-l:libdw.so.1>")
  cmake_path(GET WARPCHECK_PUGIXML_LIBRARY EXTENSION LAST_ONLY suffix)
  set(pugixml "${WARPCHECK_PUGIXML_LIBRARY}")
  if(suffix STREQUAL ".a")
    install(FILES "${pugixml}" DESTINATION lib/warpcheck)
    set(pugixml "$<INSTALL_PREFIX>/lib/warpcheck/libpugixml.a")
  endif()
  target_link_libraries(warpcheck_library INTERFACE "$<INSTALL_INTERFACE:${pugixml}>")
  get_target_property(type rapidcheck TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    set(rapidcheck_is_bundled ON)
    install(FILES "$<TARGET_FILE:rapidcheck>" DESTINATION lib/warpcheck RENAME librapidcheck.a)
  endif()
  foreach(package IN ITEMS
      libcereal-dev libcli11-dev libeigen3-dev libfmt-dev liblz4-dev libpugixml-dev librapidcheck-dev
      libzstd-dev nlohmann-json3-dev)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES "${notice}" DESTINATION share/doc/warpcheck/third-party RENAME ${package} OPTIONAL)
  endforeach()
endif()

install(EXPORT warpcheck NAMESPACE warpcheck:: FILE warpcheckTargets.cmake DESTINATION ${package_dir})
# Made in a folder that find_package does not search, since they work only once installed.
set(made "${PROJECT_BINARY_DIR}/CMakeFiles/package")
configure_package_config_file(cmake/warpcheckConfig.cmake.in "${made}/warpcheckConfig.cmake"
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file("${made}/warpcheckConfigVersion.cmake"
  VERSION ${WARPCHECK_VERSION} COMPATIBILITY AnyNewerVersion)
install(FILES "${made}/warpcheckConfig.cmake" "${made}/warpcheckConfigVersion.cmake"
  cmake/AddTest.cmake cmake/ChooseConfiguration.cmake.in cmake/ListTests.cmake.in cmake/Prefix.cmake
  cmake/Simulatable.cmake cmake/SimulateTests.cmake cmake/WrapTests.cmake.in
  cmake/missing_target.h cmake/try_newest_target.sh DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR}-cuda${CUDAToolkit_VERSION_MAJOR})
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()

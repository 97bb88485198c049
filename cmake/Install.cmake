# Every installed file finds the others by a relative path, so the prefix can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries wavejit wavejit_remu)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(wavejit_command PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH $ORIGIN)
# Dependencies outside the system's folders, such as conda's, stay where the build found them.
set_target_properties(wavejit_command wavejit_compiler ${libraries} PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  # A wheel holds no symbolic links, so a versioned name would be a second copy.
  set_property(TARGET ${libraries} PROPERTY SOVERSION)
  # Unlike a RUNPATH, an RPATH also serves the libraries that the wheel carries.
  set_property(TARGET wavejit_command wavejit_compiler APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
  set_target_properties(wavejit_compiler PROPERTIES INSTALL_RPATH $ORIGIN)
  configure_file(cmake/Carry.cmake.in Carry.cmake @ONLY)
  install(SCRIPT ${PROJECT_BINARY_DIR}/Carry.cmake)
  install(FILES tools/pip/_wavejit_command.py DESTINATION ${SKBUILD_PLATLIB_DIR})
endif()

set_target_properties(wavejit_command PROPERTIES EXPORT_NAME command)
install(TARGETS wavejit_command ${libraries} EXPORT wavejit
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS wavejit_shim wavejit_compiler LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY include/wavejit TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wavejit)
install(EXPORT wavejit NAMESPACE wavejit:: FILE wavejitConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(wavejitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/wavejitConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/wavejit.pc.in wavejit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/wavejit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

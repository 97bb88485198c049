add_library(wavejit_remu SHARED remu.cpp)
add_library(wavejit::remu ALIAS wavejit_remu)
target_include_directories(wavejit_remu PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(wavejit_remu PRIVATE wavejit wavejit_options)
target_link_options(wavejit_remu PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:--no-undefined")
set_target_properties(wavejit_remu PROPERTIES
  EXPORT_NAME remu LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

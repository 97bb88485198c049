add_library(wavejit_options INTERFACE)
target_include_directories(wavejit_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(wavejit_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
  -ffunction-sections -fdata-sections)
# Programs take these as libraries do, so that they can share precompiled headers.
target_compile_options(wavejit_options INTERFACE -fPIC)
target_link_libraries(wavejit_options INTERFACE Threads::Threads)

# Defines wavejit_<name>, the static library of one folder.
function(wavejit_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "PRECOMPILED" "SOURCES;DEPENDS")
  add_library(wavejit_${name} STATIC ${layer_SOURCES})
  target_link_libraries(wavejit_${name} PUBLIC wavejit_options ${layer_DEPENDS})
  if(layer_PRECOMPILED)
    wavejit_use_precompiled(wavejit_${name} ${layer_PRECOMPILED})
  endif()
endfunction()

# Defines a target that builds all the folders added so far.
function(wavejit_collect name)
  add_custom_target(${name})
  get_directory_property(folders SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      add_dependencies(${name} ${target})
    endforeach()
  endforeach()
endfunction()

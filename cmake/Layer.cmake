add_library(wavejit_options INTERFACE)
target_include_directories(wavejit_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(wavejit_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
  -ffunction-sections -fdata-sections)

# Defines wavejit_<name>, the static library of one folder.
function(wavejit_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;DEPENDS")
  add_library(wavejit_${name} STATIC ${layer_SOURCES})
  target_link_libraries(wavejit_${name} PUBLIC wavejit_options ${layer_DEPENDS})
endfunction()

# A wheel needs only the C and C++ runtimes. Common libraries are linked statically, so that ours
# never shadow the version that a program brings. Abseil's archives are not position-independent,
# but its libraries have their release in their names, so the wheel carries them.

function(wavejit_prefer_static target)
  get_target_property(shared ${target} LOCATION)
  string(REGEX REPLACE "\\.so[.0-9]*$" ".a" static "${shared}")
  if(NOT EXISTS ${static})
    return()
  endif()
  get_target_property(configurations ${target} IMPORTED_CONFIGURATIONS)
  set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION ${static})
  foreach(configuration IN LISTS configurations)
    set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION_${configuration} ${static})
  endforeach()
endfunction()

add_library(wavejit_xxhash UNKNOWN IMPORTED)
set_target_properties(wavejit_xxhash PROPERTIES
  IMPORTED_LOCATION "${xxhash_LINK_LIBRARIES}" INTERFACE_INCLUDE_DIRECTORIES "${xxhash_INCLUDE_DIRS}")

get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "^(ZLIB::|zstd::|wavejit_xxhash)")
foreach(target IN LISTS imported)
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL INTERFACE_LIBRARY)
    wavejit_prefer_static(${target})
  endif()
endforeach()

# Loading it and what it needs would also slow every start of the command.
add_library(wavejit_libedit INTERFACE)
set(archives ${libedit_LIBDIR}/libedit.a)
foreach(name tinfo bsd md)
  list(APPEND archives ${libedit_LIBDIR}/lib${name}.a)
endforeach()
foreach(archive IN LISTS archives)
  if(NOT EXISTS ${archive})
    set(archives ${libedit_LINK_LIBRARIES})
  endif()
endforeach()
target_link_libraries(wavejit_libedit INTERFACE ${archives})
target_include_directories(wavejit_libedit SYSTEM INTERFACE ${libedit_INCLUDE_DIRS})

# Debian has no static spdlog or fmt, but both work as headers.
add_library(wavejit_spdlog INTERFACE)
get_target_property(spdlog_includes spdlog::spdlog INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(wavejit_spdlog SYSTEM INTERFACE ${spdlog_includes})
target_compile_definitions(wavejit_spdlog INTERFACE SPDLOG_FMT_EXTERNAL FMT_HEADER_ONLY)

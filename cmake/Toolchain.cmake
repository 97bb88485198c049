# Defaults that must be chosen before project(). They are here and not in a preset, so that pip's
# build runs the same commands as a checkout's and shares its ccache.

# Stops with the command that installs the packages.
function(wavejit_ask_for)
  list(JOIN ARGN " " packages)
  message(FATAL_ERROR "wavejit cannot be built without some packages. On Debian or Ubuntu, run\n"
    "  apt-get install ${packages}\n"
    "Elsewhere, make and activate the conda environment in wavejit's environment.yml.")
endfunction()

# pip's back end sets CXX to whatever compiled Python.
if(NOT CMAKE_CXX_COMPILER AND (SKBUILD OR NOT DEFINED ENV{CXX}))
  find_program(CMAKE_C_COMPILER NAMES clang-22)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++)
  if(NOT CMAKE_C_COMPILER OR NOT CMAKE_CXX_COMPILER)
    wavejit_ask_for(clang-22)
  endif()
endif()

set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags for a release build")

# With a base folder, ccache hashes relative paths, so a copy of the source hits too. Depend mode saves
# preprocessing. The rest lets it cache the users of a precompiled header, but not the header.
find_program(WAVEJIT_CCACHE ccache)
if(WAVEJIT_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR}
    CCACHE_DEPEND=1 CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=time_macros ${WAVEJIT_CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

cmake_minimum_required(VERSION 3.25)
project(wavejit VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

# A folder may depend only on those above it.
add_subdirectory(specs)
add_subdirectory(lib/isa)
add_subdirectory(lib/pcode)
add_subdirectory(lib/loader)

if(TARGET wavejit_exec)
  add_subdirectory(lib/api)
  add_subdirectory(tools/wavejit)
endif()
wavejit_collect(wavejit_product)

option(WAVEJIT_BUILD_TESTS "Build the unit tests" ON)
if(WAVEJIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

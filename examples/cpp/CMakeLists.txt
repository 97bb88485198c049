cmake_minimum_required(VERSION 3.25)
project(scale_test CXX)

find_package(wavejit 0.1 REQUIRED)
find_package(Catch2 REQUIRED)
add_executable(scale_test scale_test.cpp)
# Only Catch2 v3 is sure to have a library that holds main().
target_link_libraries(scale_test PRIVATE wavejit::wavejit Catch2::Catch2
  $<$<VERSION_GREATER_EQUAL:${Catch2_VERSION},3>:Catch2::Catch2WithMain>)

cmake_minimum_required(VERSION 3.25)
project(scale C)

find_package(wavejit 0.1 REQUIRED)
add_executable(scale scale.c)
target_link_libraries(scale PRIVATE wavejit::wavejit)

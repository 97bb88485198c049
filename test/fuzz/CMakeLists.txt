# Only ./dev fuzz builds these.
foreach(name decoder loader pcode)
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE wavejit_engine wavejit_loader LLVM)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()

wavejit_layer(machine
  PRECOMPILED standard
  SOURCES address_space.cpp fault.cpp memory_port.cpp services.cpp
  DEPENDS wavejit_support wavejit_llvm_headers absl::status absl::str_format)

# The engine refuses a host without these before any service is called.
set_source_files_properties(services.cpp PROPERTIES
  COMPILE_OPTIONS -march=x86-64-v3 SKIP_PRECOMPILE_HEADERS ON)

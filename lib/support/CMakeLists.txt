wavejit_layer(support
  SOURCES host_fault.cpp whole_file.cpp
  DEPENDS absl::statusor absl::strings)

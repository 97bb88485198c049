wavejit_layer(support
  SOURCES element_type.cpp host_fault.cpp whole_file.cpp
  DEPENDS absl::statusor absl::str_format absl::strings)

wavejit_layer(support
  SOURCES whole_file.cpp
  DEPENDS absl::statusor absl::strings)

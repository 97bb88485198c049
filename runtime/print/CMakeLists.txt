wavejit_layer(print
  PRECOMPILED llvm
  SOURCES format.cpp hostcall.cpp printf_buffer.cpp transcript.cpp
  DEPENDS wavejit_machine wavejit_llvm_headers absl::str_format absl::strings)

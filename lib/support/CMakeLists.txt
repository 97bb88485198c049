add_library(wavejit_support INTERFACE)
target_link_libraries(wavejit_support INTERFACE absl::status)

wavejit_layer(drm
  PRECOMPILED llvm
  SOURCES buffer_objects.cpp contexts.cpp queries.cpp render_node.cpp sync_objects.cpp
  DEPENDS wavejit_device wavejit_drm_headers)

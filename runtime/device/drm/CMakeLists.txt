wavejit_layer(drm
  PRECOMPILED llvm
  SOURCES queries.cpp render_node.cpp
  DEPENDS wavejit_device wavejit_drm_headers)

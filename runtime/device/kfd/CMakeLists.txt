wavejit_layer(kfd
  PRECOMPILED llvm
  SOURCES allocations.cpp events.cpp kfd.cpp svm.cpp topology.cpp
  DEPENDS wavejit_device wavejit_drm_headers)

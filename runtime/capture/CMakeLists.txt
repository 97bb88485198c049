wavejit_layer(capture
  PRECOMPILED llvm
  SOURCES description.cpp launch_file.cpp recorder.cpp replay.cpp watched_memory.cpp
  DEPENDS wavejit_exec wavejit_loader wavejit_print)

wavejit_layer(capture
  PRECOMPILED llvm
  SOURCES description.cpp hostcall.cpp launch_file.cpp recorder.cpp replay.cpp watched_memory.cpp
          whole_file.cpp
  DEPENDS wavejit_exec wavejit_loader)

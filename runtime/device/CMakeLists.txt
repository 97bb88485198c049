wavejit_layer(device
  PRECOMPILED llvm
  SOURCES aql_queue.cpp command_processor.cpp command_stream.cpp device_memory.cpp driver.cpp drm.cpp
          events.cpp launcher.cpp ledger.cpp model.cpp pm4.cpp runtime.cpp sdma_queue.cpp
          settings.cpp signal_waits.cpp topology.cpp
  DEPENDS wavejit_capture wavejit_check wavejit_loader absl::time ${CMAKE_DL_LIBS})

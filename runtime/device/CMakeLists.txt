wavejit_layer(device
  PRECOMPILED llvm
  SOURCES aql_queue.cpp buffer_sharing.cpp buffer_store.cpp command_processor.cpp command_stream.cpp
          device.cpp dispatcher.cpp
          gpu_memory.cpp host_memory.cpp launcher.cpp ledger.cpp memory_file.cpp model.cpp
          pm4.cpp pm4_dispatch.cpp runtime.cpp sdma_queue.cpp settings.cpp signal_waits.cpp
          sqtt_classes.cpp sqtt_packets.cpp sqtt_recorder.cpp thread_tracer.cpp
  DEPENDS wavejit_capture wavejit_check wavejit_loader absl::time ${CMAKE_DL_LIBS})
target_include_directories(wavejit_device SYSTEM PRIVATE ${WAVEJIT_HSA_INCLUDE})

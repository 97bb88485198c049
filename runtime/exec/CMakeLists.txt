wavejit_layer(exec
  PRECOMPILED standard
  SOURCES executor.cpp job.cpp kernel_launch.cpp phases.cpp runner.cpp scheduler.cpp
          stall_watch.cpp stepper.cpp wave_pool.cpp
  DEPENDS wavejit_engine wavejit_loader wavejit_spdlog)

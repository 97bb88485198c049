wavejit_test(exec
  SOURCES cooperative_test.cpp faults_test.cpp grid_test.cpp host_faults_test.cpp
          host_state_test.cpp patterns_test.cpp scheduling_test.cpp trusted_memory_test.cpp
  DEPENDS wavejit_exec absl::cleanup absl::str_format)
wavejit_test_on_avx2(exec)

wavejit_test(loader
  SOURCES code_object_test.cpp damage_test.cpp fixtures.cpp launch_test.cpp source_test.cpp
          ${PROJECT_SOURCE_DIR}/lib/exec/kernel_launch.cpp
  DEPENDS wavejit_loader)

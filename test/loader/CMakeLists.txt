wavejit_test(loader
  SOURCES code_object_test.cpp damage_test.cpp fixtures.cpp launch_test.cpp source_test.cpp
  DEPENDS wavejit_exec)

# The program also holds the shared LLVM, as a compiler's test harness would.
wavejit_test(api
  SOURCES address_plan_test.cpp api_test.cpp from_c.c process_test.cpp
          ${PROJECT_SOURCE_DIR}/runtime/api/address_plan.cpp
  DEPENDS wavejit absl::statusor absl::strings Threads::Threads)
set_source_files_properties(from_c.c PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

add_test(NAME api_exports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
  -DLIBRARY=$<TARGET_FILE:wavejit> -DHEADERS=${PROJECT_SOURCE_DIR}/include/wavejit
  -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckExports.cmake)

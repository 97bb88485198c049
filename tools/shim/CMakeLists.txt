# Every process under `wavejit exec` loads this, so it is C and needs only libc.
add_library(wavejit_shim MODULE allocations.c descriptors.c shim.c signals.c waits.c)
target_include_directories(wavejit_shim PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(wavejit_shim PRIVATE -Wall -Wextra -U_FORTIFY_SOURCE)
target_compile_definitions(wavejit_shim PRIVATE _GNU_SOURCE)
target_link_libraries(wavejit_shim PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(wavejit_shim PROPERTIES C_VISIBILITY_PRESET hidden)

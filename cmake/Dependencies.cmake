find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(absl REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Headers only: each binary chooses between the shared and the static LLVM.
add_library(wavejit_llvm_headers INTERFACE)
target_include_directories(wavejit_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

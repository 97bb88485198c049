#include <sys/mman.h>

#include "test/catch.h"
#include "wavejit/wavejit.hpp"

namespace wavejit {
namespace {

TEST_CASE("a comparison of bare code runs an atomic once on shared memory") {
  const Listing listing(
      "v_mov_b32 v1, 0\nv_mov_b32 v2, 1\nglobal_atomic_add_u32 v3, v1, v2, s[0:1] glc\ns_endpgm",
      "gfx1100");
  std::vector<uint8_t> code;
  for (const wavejit_instruction* each : listing.instructions()) {
    code.insert(code.end(), each->bytes, each->bytes + each->size);
  }
  auto* counter = static_cast<uint32_t*>(
      mmap(nullptr, 4, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  const auto address = reinterpret_cast<uintptr_t>(counter);
  const std::array sgprs = {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)};
  const wavejit_bare_launch launch = {.struct_size = sizeof launch,
                                      .target = "gfx1100",
                                      .code = code.data(),
                                      .code_size = code.size(),
                                      .groups = {1, 1, 1},
                                      .block = {20, 1, 1},
                                      .sgpr_count = 2,
                                      .sgprs = sgprs.data()};

  const Comparison comparison = Wave(launch).Compare(REMU_LIBRARY);
  CHECK(std::string(comparison->message) == "no difference in 4 instructions");
  CHECK(*counter == 20);
  RunBare(launch);
  CHECK(*counter == 40);
  munmap(counter, 4);
}

TEST_CASE("bare code refuses null arguments") {
  CHECK(wavejit_bare_run(nullptr) == WAVEJIT_ERROR_INPUT);
  CHECK_THROWS_WITH(RunBare({.struct_size = sizeof(wavejit_bare_launch), .target = "gfx1100"}),
                    "'launch.code' is null");
}

}  // namespace
}  // namespace wavejit

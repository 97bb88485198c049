#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "wavejit/wavejit.hpp"

namespace wavejit {

inline constexpr const char* kStorePath = "test/cli/store.s";
inline constexpr std::string_view kSource = R"(
  global uint total = 5;
  kernel void add(global uint* data, uint amount) { data[get_global_id(0)] += amount; }
  kernel void count(uint amount) { total += amount; }
  kernel void spin(volatile global uint* started) { for (;;) *started = 1; }
)";

inline const Code& Compiled() {
  static const Code code =
      Code::FromBytes(kSource, WAVEJIT_LANGUAGE_OPENCL, {.clang_options = {"-cl-std=CL2.0"}});
  return code;
}

struct Loaded {
  Device device{"gfx1100"};
  Module module{device, Compiled()};
  Kernel add{module, "add"};
  std::vector<uint32_t> data = std::vector<uint32_t>(64);

  void Add(uint32_t amount) {
    add.Launch({.groups = {2}, .block = {32}, .threads = 2}, {InOut(data), Value(amount)});
  }
  bool AllAre(uint32_t value) const { return data == std::vector(data.size(), value); }
};

}  // namespace wavejit

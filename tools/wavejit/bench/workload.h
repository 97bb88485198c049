// The work that `wavejit bench` times. It is assembly, so an installed command needs no compiler.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "wavejit/inspect.hpp"

namespace wavejit::cli::bench {

using Words = std::vector<uint32_t>;

inline constexpr uint32_t kBlock = 256;

// One launch and its right answer. The body suits every target and remu's ABI, and starts with:
//
//   s[4:5]  the output, zeroed     s2  the workgroup's id     v0  the id within the workgroup
//   s[6:7]  `a`                    s10 `count`                v1  the id within the grid
//   s[8:9]  `b`                                               v2  4 * v1
//
// It has 2 KiB of LDS and the macros `wait`, `barrier` and `again LABEL`, which counts s10 down.
// $vcc, $exec, $saved and the suffix $mask have the wave's width.
struct Workload {
  std::string body;
  uint32_t groups = 0;
  uint32_t count = 0;
  Words a;
  Words b;
  Words expected;
  float tolerance = 0;      // Relative, on floats. 0 compares bits.
  uint64_t operations = 0;  // Of a matrix instruction's products: two for each multiply-add.

  Code Assemble(const wavejit_isa& isa) const;
  absl::Status Check(std::span<const uint32_t> output) const;
};

// A workload that is not made yet, since the answer takes time to work out.
struct Recipe {
  std::string name;
  std::function<Workload(uint32_t shrink)> make;  // `shrink`, 1 or 8, divides the work.
};

std::vector<Recipe> ClassRecipes();
// One for each matrix instruction that the target supports.
std::vector<Recipe> MatrixRecipes(const Isa& isa);
std::vector<Recipe> KernelRecipes();

template <typename Function>
Words Tabulate(size_t size, Function word_at) {
  Words words(size);
  for (uint32_t i = 0; i < size; ++i) words[i] = word_at(i);
  return words;
}

// The same words at each call, below `bound`.
Words RandomWords(size_t size, uint32_t bound, uint32_t seed = 1);

}  // namespace wavejit::cli::bench

// Whole kernels, each with the host code that gives its answer.
#include <algorithm>
#include <bit>
#include <numeric>

#include "tools/wavejit/bench/workload.h"

namespace wavejit::cli::bench {
namespace {

uint32_t Bits(float value) { return std::bit_cast<uint32_t>(value); }

// Sums of small integers are exact as floats, in any order.
Words AsFloats(Words words) {
  for (uint32_t& word : words) word = Bits(static_cast<float>(word));
  return words;
}

Workload Saxpy(uint32_t shrink) {
  const uint32_t groups = 8192 / shrink;
  const Words x = RandomWords(groups * kBlock, 1000);
  const Words y = RandomWords(x.size(), 1000, 2);
  return {.body = R"(
      global_load_dword v3, v2, s[6:7]
      global_load_dword v4, v2, s[8:9]
      wait
      v_fma_f32 v3, s10, v3, v4
      global_store_dword v2, v3, s[4:5])",
          .groups = groups,
          .count = Bits(3),
          .a = AsFloats(x),
          .b = AsFloats(y),
          .expected = AsFloats(Tabulate(x.size(), [&](uint32_t i) { return 3 * x[i] + y[i]; }))};
}

Workload Hash(uint32_t shrink) {
  constexpr uint32_t kRounds = 64;
  const uint32_t groups = 1024 / shrink;
  const auto hash = [](uint32_t state) {
    for (uint32_t round = kRounds; round > 0; --round) {
      state = std::rotr((state + round) * 0xcc9e2d51, 17) * 0x1b873593;
      state ^= state >> 16;
    }
    return state;
  };
  return {.body = R"(
      s_mov_b32 s12, 0xcc9e2d51
      s_mov_b32 s13, 0x1b873593
    round:
      v_add_u32 v1, s10, v1
      v_mul_lo_u32 v1, v1, s12
      v_alignbit_b32 v1, v1, v1, 17
      v_mul_lo_u32 v1, v1, s13
      v_lshrrev_b32 v3, 16, v1
      v_xor_b32 v1, v1, v3
      again round
      global_store_dword v2, v1, s[4:5])",
          .groups = groups,
          .count = kRounds,
          .expected = Tabulate(groups * kBlock, hash)};
}

uint32_t EscapeTime(float cx, float cy, uint32_t limit) {
  uint32_t steps = 0;
  for (float x = 0, y = 0; steps < limit && x * x + y * y <= 4; ++steps) {
    const float product = x * y;
    x = x * x - y * y + cx;
    y = product + product + cy;
  }
  return steps;
}

// A workgroup is a row. `a` has each column's x, and `b` each row's y.
Workload Mandelbrot(uint32_t shrink) {
  constexpr uint32_t kLimit = 256;
  const uint32_t rows = 512 / shrink;
  const auto x_at = [](uint32_t column) { return 2.5F * column / kBlock - 2; };
  const auto y_at = [&](uint32_t row) { return 2.5F * row / rows - 1.25F; };
  return {.body = R"(
      v_lshlrev_b32 v4, 2, v0
      global_load_dword v4, v4, s[6:7]
      s_lshl_b32 s12, s2, 2
      s_load_dword s12, s[8:9], s12
      v_mov_b32 v3, 0
      v_mov_b32 v5, 0
      v_mov_b32 v6, 0
      s_mov$mask $saved, $exec
      wait
    iterate:
      v_mul_f32 v7, v5, v5
      v_mul_f32 v8, v6, v6
      v_add_f32 v9, v7, v8
      v_cmp_ge_f32 $vcc, 4.0, v9
      s_and$mask $exec, $exec, $vcc
      s_cbranch_execz escaped
      v_mul_f32 v6, v5, v6
      v_sub_f32 v5, v7, v8
      v_add_f32 v5, v5, v4
      v_add_f32 v6, v6, v6
      v_add_f32 v6, s12, v6
      v_add_u32 v3, 1, v3
      again iterate
    escaped:
      s_mov$mask $exec, $saved
      global_store_dword v2, v3, s[4:5])",
          .groups = rows,
          .count = kLimit,
          .a = Tabulate(kBlock, [&](uint32_t column) { return Bits(x_at(column)); }),
          .b = Tabulate(rows, [&](uint32_t row) { return Bits(y_at(row)); }),
          .expected = Tabulate(rows * kBlock, [&](uint32_t i) {
            return EscapeTime(x_at(i % kBlock), y_at(i / kBlock), kLimit);
          })};
}

// Each workgroup sums its part by a tree in LDS.
Workload Reduce(uint32_t shrink) {
  const uint32_t groups = 4096 / shrink;
  const Words input = RandomWords(groups * kBlock, 1000);
  return {.body = R"(
      global_load_dword v3, v2, s[6:7]
      v_lshlrev_b32 v4, 2, v0
      wait
      ds_write_b32 v4, v3
    halve:
      barrier
      v_cmp_gt_u32 $vcc, s10, v0
      s_and_saveexec$mask $saved, $vcc
      s_cbranch_execz idle
      v_lshl_add_u32 v5, s10, 2, v4
      ds_read_b32 v5, v5
      wait
      v_add_f32 v3, v3, v5
      ds_write_b32 v4, v3
    idle:
      s_mov$mask $exec, $saved
      s_lshr_b32 s10, s10, 1
      s_cbranch_scc1 halve
      v_cmp_eq_u32 $vcc, 0, v0
      s_and$mask $exec, $exec, $vcc
      v_lshlrev_b32 v2, 2, s2
      global_store_dword v2, v3, s[4:5])",
          .groups = groups,
          .count = kBlock / 2,
          .a = AsFloats(input),
          .expected = AsFloats(Tabulate(groups, [&](uint32_t group) {
            const auto first = input.begin() + group * kBlock;
            return std::accumulate(first, first + kBlock, 0U);
          }))};
}

// A product of f32 matrices that are 256 wide, through 16 x 16 tiles in LDS.
Workload Gemm(uint32_t shrink) {
  constexpr uint32_t kWidth = 256;
  const uint32_t rows = 256 / shrink;
  const Words a = RandomWords(rows * kWidth, 16);
  const Words b = RandomWords(kWidth * kWidth, 16, 2);
  const auto product = [&](uint32_t i) {
    uint32_t sum = 0;
    for (uint32_t k = 0; k < kWidth; ++k) {
      sum += a[i / kWidth * kWidth + k] * b[k * kWidth + i % kWidth];
    }
    return sum;
  };
  return {.body = R"(
      v_and_b32 v4, 15, v0
      v_lshlrev_b32 v4, 2, v4             // The column within a tile, in bytes.
      v_lshrrev_b32 v5, 4, v0             // The row within a tile.
      v_lshl_add_u32 v6, v5, 10, v4
      s_lshr_b32 s12, s2, 4
      s_and_b32 s13, s2, 15
      v_lshl_add_u32 v7, s13, 6, v6       // In B.
      v_lshl_add_u32 v6, s12, 14, v6      // In A.
      v_lshl_add_u32 v2, s13, 6, v6       // In C.
      v_lshlrev_b32 v5, 6, v5
      v_lshlrev_b32 v0, 2, v0
      v_mov_b32 v3, 0
    tile:
      global_load_dword v8, v6, s[6:7]
      global_load_dword v9, v7, s[8:9]
      v_add_u32 v6, 64, v6
      v_add_u32 v7, 16384, v7
      wait
      ds_write_b32 v0, v8
      ds_write_b32 v0, v9 offset:1024
      barrier
      .irp k, 0, 2, 4, 6, 8, 10, 12, 14
        ds_read_b64 v[8:9], v5 offset:4 * \k
        ds_read_b32 v10, v4 offset:1024 + 64 * \k
        ds_read_b32 v11, v4 offset:1088 + 64 * \k
        wait
        v_fmac_f32 v3, v8, v10
        v_fmac_f32 v3, v9, v11
      .endr
      barrier
      again tile
      global_store_dword v2, v3, s[4:5])",
          .groups = rows * kWidth / kBlock,
          .count = kWidth / 16,
          .a = AsFloats(a),
          .b = AsFloats(b),
          .expected = AsFloats(Tabulate(rows * kWidth, product))};
}

// Counts bytes by atomics in LDS, and merges the workgroups by global atomics.
Workload Histogram(uint32_t shrink) {
  const uint32_t groups = 1024 / shrink;
  const Words input = RandomWords(groups * kBlock, UINT32_MAX);
  Words bins(kBlock);
  for (const uint32_t word : input) {
    for (unsigned shift = 0; shift < 32; shift += 8) ++bins[word >> shift & 255];
  }
  return {.body = R"(
      global_load_dword v3, v2, s[6:7]
      v_lshlrev_b32 v4, 2, v0
      v_mov_b32 v5, 0
      v_mov_b32 v6, 1
      ds_write_b32 v4, v5
      barrier
      .irp shift, 0, 8, 16, 24
        v_bfe_u32 v5, v3, \shift, 8
        v_lshlrev_b32 v5, 2, v5
        ds_add_u32 v5, v6
      .endr
      barrier
      ds_read_b32 v3, v4
      wait
      global_atomic_add v4, v3, s[4:5])",
          .groups = groups,
          .a = input,
          .expected = bins};
}

// Dependent gathers: the last place in a sorted table that is not above each key.
Workload Search(uint32_t shrink) {
  constexpr uint32_t kTableSize = 1 << 16;
  const uint32_t groups = 1024 / shrink;
  const Words keys = RandomWords(groups * kBlock, UINT32_MAX);
  Words table = RandomWords(kTableSize, UINT32_MAX, 2);
  table[0] = 0;
  std::ranges::sort(table);
  return {.body = R"(
      global_load_dword v4, v2, s[8:9]
      v_mov_b32 v3, 0
    halve:
      v_add_u32 v5, s10, v3
      v_lshlrev_b32 v6, 2, v5
      global_load_dword v6, v6, s[6:7]
      wait
      v_cmp_le_u32 $vcc, v6, v4
      v_cndmask_b32 v3, v3, v5, $vcc
      s_lshr_b32 s10, s10, 1
      s_cbranch_scc1 halve
      global_store_dword v2, v3, s[4:5])",
          .groups = groups,
          .count = kTableSize / 2,
          .a = table,
          .b = keys,
          .expected = Tabulate(keys.size(), [&](uint32_t i) {
            return std::ranges::upper_bound(table, keys[i]) - table.begin() - 1;
          })};
}

}  // namespace

std::vector<Recipe> KernelRecipes() {
  return {{"kernel/saxpy", Saxpy},   {"kernel/hash", Hash}, {"kernel/mandelbrot", Mandelbrot},
          {"kernel/reduce", Reduce}, {"kernel/gemm", Gemm}, {"kernel/histogram", Histogram},
          {"kernel/search", Search}};
}

}  // namespace wavejit::cli::bench

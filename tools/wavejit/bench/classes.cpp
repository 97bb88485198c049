// Loops of one class of instruction each. Every step feeds the next, so none can be left out.
#include <bit>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tools/wavejit/bench/workload.h"

namespace wavejit::cli::bench {
namespace {

constexpr uint32_t kGroups = 64;
constexpr uint32_t kStepsPerIteration = 8;

// All workgroups do the same, and each work-item's answer ends in v3.
struct Loop {
  const char* name;
  uint32_t iterations;
  const char* before;
  const char* step;
  const char* after;
  std::function<Words(uint32_t steps)> answers;
  float tolerance = 0;
};

// What `a` holds: a byte offset into itself for each work-item. Together they form one cycle.
uint32_t Link(uint32_t id) { return (id * 5 + 1) % kBlock * 4; }

auto EachItem(uint32_t (*answer)(uint32_t id, uint32_t steps)) {
  return [answer](uint32_t steps) {
    return Tabulate(kBlock, [&](uint32_t id) { return answer(id, steps); });
  };
}

uint32_t Scalar(uint32_t /*id*/, uint32_t steps) {
  uint32_t x = steps / kStepsPerIteration;
  for (uint32_t y = 1; steps-- > 0;) {
    x += y;
    y ^= x;
    x -= x * y >> 7;
  }
  return x;
}

uint32_t Integer(uint32_t x, uint32_t steps) {
  for (uint32_t y = 1; steps-- > 0;) {
    x += y;
    y ^= x >> 3;
    x += (y & 0xffffff) * 5;
  }
  return x;
}

// A point that goes round a circle, so it neither overflows nor fades.
template <typename Float>
uint32_t Circle(uint32_t id, uint32_t steps) {
  Float x = id;
  for (Float y = 1; steps-- > 0;) {
    x = std::fma(y, Float{0.125}, x);
    y -= x * Float{0.125};
  }
  return std::bit_cast<uint32_t>(static_cast<float>(x));
}

// The same on a hexagon of small integers, which f16 holds exactly.
uint32_t Hexagon(uint32_t id, uint32_t steps) {
  auto x = static_cast<float>(id);
  for (float y = 1; steps-- > 0;) {
    x += y;
    y -= x;
  }
  constexpr float kRebias = 0x1p-112F;
  const uint32_t half = (x < 0 ? 0x8000 : 0) | std::bit_cast<uint32_t>(std::abs(x) * kRebias) >> 13;
  return half << 16 | half;
}

uint32_t Transcendental(uint32_t id, uint32_t steps) {
  auto x = static_cast<float>(id + 2);
  while (steps-- > 0) x += 1 / std::sqrt(std::exp2(1 / std::log2(std::sqrt(x))));
  return std::bit_cast<uint32_t>(x);
}

uint32_t Select(uint32_t x, uint32_t steps) {
  while (steps-- > 0) x += x > 5000 ? -4099 : 61;
  return x;
}

uint32_t Diverge(uint32_t x, uint32_t steps) {
  while (steps-- > 0) x += (x & 4) == 0 ? 3 : 1;
  return x;
}

Words CrossLanes(uint32_t steps) {
  Words x(kBlock);
  while (steps-- > 0) {
    const Words rotated =
        Tabulate(kBlock, [&](uint32_t id) { return x[(id & ~15U) | ((id - 1) & 15)] + id; });
    x = Tabulate(kBlock, [&](uint32_t id) { return rotated[id ^ 1 ^ 17] + id; });
  }
  return x;
}

uint32_t Chase(uint32_t /*id*/, uint32_t steps) {
  uint32_t sum = 0;
  for (uint32_t offset = 0; steps-- > 0; sum += offset) offset = Link(offset / 4);
  return sum;
}

uint32_t IdPlusSteps(uint32_t id, uint32_t steps) { return id + steps; }
uint32_t IdTimesSteps(uint32_t id, uint32_t steps) { return id * steps; }
uint32_t LinkTimesSteps(uint32_t id, uint32_t steps) { return Link(id) * steps; }

// The outer product of four values that a row of 16 work-items shares, and four of a column's.
uint32_t Tile(uint32_t id, uint32_t steps) {
  const auto sum_of_four = [](uint32_t index) { return index % 2 == 0 ? 6 : 22; };
  return steps * sum_of_four(id / 16) * sum_of_four(id % 16);
}

uint32_t Exchange(uint32_t id, uint32_t steps) { return Link((id + 77) % kBlock) * steps; }

std::vector<Loop> ArithmeticLoops() {
  return {
      {"scalar", 512, "s_mov_b32 s12, s10 \n s_mov_b32 s13, 1",
       R"(s_add_u32 s12, s12, s13
          s_xor_b32 s13, s13, s12
          s_mul_i32 s14, s12, s13
          s_lshr_b32 s14, s14, 7
          s_sub_u32 s12, s12, s14)",
       "v_mov_b32 v3, s12", EachItem(Scalar)},
      {"integer", 256, "v_mov_b32 v3, v0 \n v_mov_b32 v4, 1",
       R"(v_add_u32 v3, v3, v4
          v_lshrrev_b32 v5, 3, v3
          v_xor_b32 v4, v4, v5
          v_mad_u32_u24 v3, v4, 5, v3)",
       "", EachItem(Integer)},
      {"f32", 256, "v_cvt_f32_u32 v3, v0 \n v_mov_b32 v4, 1.0 \n v_mov_b32 v5, 0.125",
       R"(v_fma_f32 v3, v4, v5, v3
          v_mul_f32 v6, v3, v5
          v_sub_f32 v4, v4, v6)",
       "", EachItem(Circle<float>)},
      {"f64", 64,
       "v_cvt_f64_u32 v[4:5], v0 \n v_cvt_f64_u32 v[6:7], 1 \n v_cvt_f64_f32 v[8:9], 0.125",
       R"(v_fma_f64 v[4:5], v[6:7], v[8:9], v[4:5]
          v_mul_f64 v[10:11], v[4:5], v[8:9]
          v_add_f64 v[6:7], v[6:7], -v[10:11])",
       "v_cvt_f32_f64 v3, v[4:5]", EachItem(Circle<double>)},
      {"packed_f16", 32,
       R"(v_cvt_f32_u32 v3, v0
          v_cvt_pkrtz_f16_f32 v3, v3, v3
          v_mov_b32 v4, 0x3c003c00
          v_mov_b32 v5, 0xbc00bc00)",
       "v_pk_add_f16 v3, v3, v4 \n v_pk_fma_f16 v4, v3, v5, v4", "", EachItem(Hexagon)},
      {"transcendental", 16, "v_add_u32 v3, 2, v0 \n v_cvt_f32_u32 v3, v3",
       R"(v_sqrt_f32 v4, v3
          v_log_f32 v4, v4
          v_rcp_f32 v4, v4
          v_exp_f32 v4, v4
          v_rsq_f32 v4, v4
          v_add_f32 v3, v3, v4)",
       "", EachItem(Transcendental), 1e-5F},
      {"conversion", 32, "v_mov_b32 v3, v0",
       R"(v_cvt_f32_u32 v4, v3
          v_cvt_f64_f32 v[6:7], v4
          v_cvt_u32_f64 v3, v[6:7]
          v_add_u32 v3, 1, v3)",
       "", EachItem(IdPlusSteps)},
  };
}

std::vector<Loop> LaneLoops() {
  return {
      {"compare_select", 128, "v_mov_b32 v3, v0 \n v_mov_b32 v4, -4099",
       R"(v_cmp_lt_u32 $vcc, 5000, v3
          v_cndmask_b32 v5, 61, v4, $vcc
          v_add_u32 v3, v3, v5)",
       "", EachItem(Select)},
      {"divergence", 64, "v_mov_b32 v3, v0",
       R"(v_and_b32 v4, 4, v3
          v_cmp_eq_u32 $vcc, 0, v4
          s_and_saveexec$mask $saved, $vcc
          s_cbranch_execz 1f
          v_add_u32 v3, 2, v3
       1: s_or$mask $exec, $exec, $saved
          v_add_u32 v3, 1, v3)",
       "", EachItem(Diverge)},
      {"cross_lane", 64, "v_mov_b32 v3, 0 \n v_xor_b32 v6, 17, v0 \n v_lshlrev_b32 v6, 2, v6",
       R"(v_add_u32 v4, v3, v0 row_ror:1
          ds_bpermute_b32 v5, v6, v4
          wait
          v_add_u32 v3, v5, v0 quad_perm:[1,0,3,2])",
       "", CrossLanes},
      {"barrier", 64, "v_mov_b32 v3, v0", "v_add_u32 v3, 1, v3 \n barrier", "",
       EachItem(IdPlusSteps)},
  };
}

std::vector<Loop> MemoryLoops() {
  constexpr const char* kClearLds =
      "v_lshlrev_b32 v4, 2, v0 \n v_mov_b32 v3, 0 \n ds_write_b32 v4, v3 \n"
      "ds_write_b32 v4, v0 offset:1024";
  return {
      {"scalar_load", 256, "s_mov_b32 s12, 0 \n s_mov_b32 s13, 0",
       "s_load_dword s12, s[6:7], s12 \n wait \n s_add_u32 s13, s13, s12", "v_mov_b32 v3, s13",
       EachItem(Chase)},
      {"global_memory", 64, "v_lshlrev_b32 v4, 2, v0",
       R"(global_load_dword v3, v2, s[4:5]
          global_load_dword v5, v4, s[6:7]
          wait
          v_add_u32 v3, v3, v5
          global_store_dword v2, v3, s[4:5])",
       "", EachItem(LinkTimesSteps)},
      {"global_atomic", 16, "", "global_atomic_add v2, v0, s[4:5]",
       "wait \n global_load_dword v3, v2, s[4:5]", EachItem(IdTimesSteps)},
      {"lds", 64, kClearLds,
       R"(ds_read_b32 v3, v4
          ds_read_b32 v5, v4 offset:1024
          wait
          v_add_u32 v3, v3, v5
          ds_write_b32 v4, v3)",
       "", EachItem(IdTimesSteps)},
      {"lds_atomic", 32, kClearLds, "ds_add_u32 v4, v0", "ds_read_b32 v3, v4",
       EachItem(IdTimesSteps)},
  };
}

// What the inner loops of libraries are made of.
std::vector<Loop> LibraryLoops() {
  return {
      {"lds_tile", 16,
       R"(v_and_b32 v3, 7, v0
          v_cvt_f32_u32 v3, v3
          v_lshlrev_b32 v4, 2, v0
          ds_write_b32 v4, v3
          v_and_b32 v4, 0xf0, v0
          v_and_b32 v5, 15, v0
          v_lshlrev_b32 v5, 4, v5
          .irp i, 0, 1, 2, 3
            .irp j, 0, 1, 2, 3
              v_mov_b32 v[16 + 4 * \i + \j], 0
            .endr
          .endr
          barrier)",
       R"(ds_read_b128 v[8:11], v4
          ds_read_b128 v[12:15], v5
          wait
          .irp i, 0, 1, 2, 3
            .irp j, 0, 1, 2, 3
              v_fmac_f32 v[16 + 4 * \i + \j], v[8 + \i], v[12 + \j]
            .endr
          .endr)",
       R"(.irp i, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
            v_add_f32 v16, v16, v\i
          .endr
          v_cvt_u32_f32 v3, v16)",
       EachItem(Tile)},
      {"barrier_loop", 32,
       R"(v_mov_b32 v3, 0
          v_lshlrev_b32 v4, 2, v0
          v_add_u32 v5, 4 * 77, v4
          v_and_b32 v5, 1023, v5)",
       R"(global_load_dword v6, v4, s[6:7]
          wait
          ds_write_b32 v4, v6
          barrier
          ds_read_b32 v6, v5
          barrier
          v_add_u32 v3, v3, v6)",
       "", EachItem(Exchange)},
      {"call", 64,
       R"(v_mov_b32 v3, v0
          v_mov_b32 v4, 1
          s_call_b64 s[12:13], 1f  // This leaves the function's address.
          v_add_u32 v3, v3, v4
          v_lshrrev_b32 v5, 3, v3
          v_xor_b32 v4, v4, v5
          v_mad_u32_u24 v3, v4, 5, v3
          s_setpc_b64 s[30:31]
       1:)",
       "s_swappc_b64 s[30:31], s[12:13]", "", EachItem(Integer)},
  };
}

// Each work-item adds four dwords of `a` to its four of the output, through buffer descriptors.
Workload WideBuffer(uint32_t shrink) {
  constexpr uint32_t kSteps = 128;
  const uint32_t groups = kGroups / shrink;
  return {.body = R"(
      .irp first, 12, 16
        s_mov_b64 s[\first:\first + 1], s[\first / 2 - 2:\first / 2 - 1]
        s_mov_b32 s[\first + 2], 1 << 24
        .if GENERATION == 9
          s_mov_b32 s[\first + 3], 0x20000
        .elseif GENERATION == 12 && .amdgcn.gfx_generation_minor == 5
          s_mov_b32 s[\first + 3], 0
        .else
          s_mov_b32 s[\first + 3], 0x31016fac
        .endif
      .endr
      s_mov_b32 s24, 0
      v_lshlrev_b32 v2, 4, v1
      v_lshlrev_b32 v3, 4, v0
    loop:
      buffer_load_dwordx4 v[4:7], v2, s[12:15], s24 offen
      buffer_load_dwordx4 v[8:11], v3, s[16:19], s24 offen
      wait
      .irp i, 4, 5, 6, 7
        v_add_u32 v\i, v\i, v[\i + 4]
      .endr
      buffer_store_dwordx4 v[4:7], v2, s[12:15], s24 offen
      again loop)",
          .groups = groups,
          .count = kSteps,
          .a = Tabulate(4 * kBlock, Link),
          .expected = Tabulate(groups * 4 * kBlock, [](uint32_t i) { return Link(i) * kSteps; })};
}

Workload Make(const Loop& loop, uint32_t shrink) {
  const uint32_t groups = kGroups / shrink;
  const Words answers = loop.answers(loop.iterations * kStepsPerIteration);
  return {.body = absl::StrCat(loop.before, "\nloop:\n.rept ", kStepsPerIteration, "\n", loop.step,
                               "\n.endr\nagain loop\n", loop.after,
                               "\nwait\nglobal_store_dword v2, v3, s[4:5]"),
          .groups = groups,
          .count = loop.iterations,
          .a = Tabulate(kBlock, Link),
          .expected = Tabulate(groups * kBlock, [&](uint32_t id) { return answers[id % kBlock]; }),
          .tolerance = loop.tolerance};
}

}  // namespace

std::vector<Recipe> ClassRecipes() {
  std::vector<Recipe> recipes;
  for (const std::vector<Loop>& loops :
       {ArithmeticLoops(), LaneLoops(), MemoryLoops(), LibraryLoops()}) {
    for (const Loop& loop : loops) {
      recipes.push_back({std::string("class/") + loop.name, std::bind_front(Make, loop)});
    }
  }
  recipes.push_back({"class/wide_buffer", WideBuffer});
  return recipes;
}

}  // namespace wavejit::cli::bench

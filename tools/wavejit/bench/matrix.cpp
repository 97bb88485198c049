// Each matrix instruction at its peak: two chains of it, on matrices of ones. Every element of the
// result then counts the products that were added, whatever the lane layout.
#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Regex.h"
#include "tools/wavejit/bench/workload.h"

namespace wavejit::cli::bench {
namespace {

constexpr uint32_t kChains = 2;
constexpr uint32_t kIterations = 128;
// Few enough that a bf16 sum stays exact, although it narrows after each two products.
constexpr uint32_t kIterationsOfBf16 = 32;
constexpr uint64_t kMultiplyAdds = uint64_t{1} << 28;
constexpr uint32_t kExtra = 8;  // These four are the first VGPRs of the operands.
constexpr uint32_t kA = 16;
constexpr uint32_t kB = 32;
constexpr uint32_t kSums = 64;

// What the mnemonic and LLVM's example say of an instruction.
struct Shape {
  std::string mnemonic;
  bool sparse;
  std::string sum_type;
  uint32_t elements;  // M by N.
  uint32_t depth;     // K.
  std::string a_type;
  std::string b_type;
  std::vector<uint32_t> widths;  // Of the operands, in registers: D, A, B and the rest.
};

uint32_t WidthOf(llvm::StringRef operand) {
  const auto [first, last] = operand.split(' ').first.split('[').second.split(':');
  return last.empty() ? 1 : std::stoul(last.str()) - std::stoul(first.str()) + 1;
}

std::optional<Shape> ShapeOf(const wavejit_isa_instruction& instruction) {
  static const llvm::Regex pattern(
      "^v_(wmma|mfma|mfma_scale|(swmmac|smfmac))_([a-z]+[0-9]+)_([0-9]+)x([0-9]+)x([0-9]+)"
      "(_[0-9]+b)?_?([a-z][a-z0-9]+)(_([a-z][a-z0-9]+))?(_1k)?$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!pattern.match(instruction.mnemonic, &parts)) return std::nullopt;
  const auto number = [&](size_t i) { return static_cast<uint32_t>(std::stoul(parts[i].str())); };
  Shape shape = {.mnemonic = instruction.mnemonic,
                 .sparse = !parts[2].empty(),
                 .sum_type = parts[3].str(),
                 .elements = number(4) * number(5),
                 .depth = number(6),
                 .a_type = parts[8].str(),
                 .b_type = parts[parts[10].empty() ? 8 : 10].str()};
  const std::vector<std::string> operands =
      absl::StrSplit(instruction.example + shape.mnemonic.size() + 1, ", ");
  for (const std::string& operand : operands) shape.widths.push_back(WidthOf(operand));
  return shape;
}

// Sets registers to ones of the type.
std::string Ones(const std::string& type, uint32_t first, uint32_t width) {
  static const std::map<std::string, const char*> words = {
      {"f64", "0x3ff00000"},  {"f32", "0x3f800000"},
      {"xf32", "0x3f800000"}, {"f16", "0x3c003c00"},
      {"bf16", "0x3f803f80"}, {"fp8", "0x38383838 + HAS_FNUZ * 0x08080808"},
      {"i8", "0x01010101"},   {"bf8", "0x3c3c3c3c + HAS_FNUZ * 0x04040404"},
      {"iu8", "0x01010101"},  {"f8f6f4", "0x38383838"},
      {"iu4", "0x11111111"},  {"f4", "0x22222222"}};
  const auto word = words.find(type);
  if (word == words.end()) throw std::invalid_argument("the benchmark has no ones of type " + type);
  std::string text;
  for (uint32_t i = 0; i < width; ++i) {
    const bool is_low_half = type == "f64" && i % 2 == 0;
    absl::StrAppend(&text, "v_mov_b32 v", first + i, ", ", is_low_half ? "0" : word->second, "\n");
  }
  return text;
}

std::string Registers(uint32_t first, uint32_t width) {
  return absl::StrFormat("v[%d:%d]", first, first + width - 1);
}

std::string Product(const Shape& shape, uint32_t chain) {
  const std::string sums = Registers(kSums + chain * shape.widths[0], shape.widths[0]);
  std::string text = absl::StrCat(shape.mnemonic, " ", sums, ", ", Registers(kA, shape.widths[1]),
                                  ", ", Registers(kB, shape.widths[2]));
  for (size_t i = 3; i < shape.widths.size(); ++i) {
    absl::StrAppend(&text, ", ", i == 3 && !shape.sparse ? sums : Registers(kExtra, 1));
  }
  return text + "\n";
}

std::string Body(const Shape& shape) {
  constexpr uint32_t kFirstTwoOfFour = 0x44444444;
  constexpr uint32_t kScalesOfOne = 0x7f7f7f7f;
  const uint32_t sums = kChains * shape.widths[0];
  std::string text =
      absl::StrCat(Ones(shape.a_type, kA, shape.widths[1]), Ones(shape.b_type, kB, shape.widths[2]),
                   "v_mov_b32 v", kExtra, ", ", shape.sparse ? kFirstTwoOfFour : kScalesOfOne,
                   "\nv_mul_u32_u24 v2, ", 4 * sums, ", v1\n");
  for (uint32_t i = 0; i < sums; ++i) absl::StrAppend(&text, "v_mov_b32 v", kSums + i, ", 0\n");
  text += "loop:\n";
  for (uint32_t chain = 0; chain < kChains; ++chain) text += Product(shape, chain);
  text += "again loop\n";
  for (uint32_t i = 0; i < sums; i += 2) {
    absl::StrAppend(&text, "global_store_dwordx2 v2, ", Registers(kSums + i, 2),
                    ", s[4:5] offset:", 4 * i, "\n");
  }
  return text;
}

// Two neighbouring registers when each element is `sum`.
uint64_t PairOf(const Shape& shape, uint32_t sum, uint32_t wave_size) {
  if (shape.sum_type == "f64") return std::bit_cast<uint64_t>(static_cast<double>(sum));
  uint64_t word = shape.sum_type == "f32" ? std::bit_cast<uint32_t>(static_cast<float>(sum)) : sum;
  if (shape.sum_type.ends_with("16")) {
    const auto& format =
        shape.sum_type == "f16" ? llvm::APFloat::IEEEhalf() : llvm::APFloat::BFloat();
    word = llvm::APFloat(format, sum).bitcastToAPInt().getZExtValue();
    const bool is_packed = shape.widths[0] * wave_size < shape.elements;
    if (is_packed) word |= word << 16;
  }
  return word << 32 | word;
}

Workload MakeMatrixJob(const Shape& shape, uint32_t wave_size, uint32_t shrink) {
  // Some instructions work on several matrices at once.
  const uint32_t held = shape.widths[0] * wave_size / (shape.sum_type == "f64" ? 2 : 1);
  const uint32_t iterations = shape.sum_type == "bf16" ? kIterationsOfBf16 : kIterations;
  const uint64_t per_group = uint64_t{std::max(held, shape.elements)} * shape.depth * kChains *
                             iterations * (kBlock / wave_size);
  const uint32_t groups = std::clamp<uint64_t>(kMultiplyAdds / per_group, 8, 32) / shrink;
  const uint64_t pair = PairOf(shape, iterations * shape.depth / (shape.sparse ? 2 : 1), wave_size);
  return {.body = Body(shape),
          .groups = groups,
          .count = iterations,
          .expected = Tabulate(groups * kBlock * kChains * shape.widths[0],
                               [&](uint32_t i) { return pair >> i % 2 * 32; }),
          .operations = 2 * per_group * groups};
}

}  // namespace

std::vector<Recipe> MatrixRecipes(const Isa& isa) {
  std::vector<Recipe> recipes;
  for (const wavejit_isa_instruction* instruction : isa.instructions()) {
    if (instruction->fidelity == WAVEJIT_FIDELITY_UNSUPPORTED) continue;
    if (const std::optional<Shape> shape = ShapeOf(*instruction)) {
      recipes.push_back(
          {"matrix/" + shape->mnemonic, std::bind_front(MakeMatrixJob, *shape, isa->wave_size)});
    }
  }
  return recipes;
}

}  // namespace wavejit::cli::bench

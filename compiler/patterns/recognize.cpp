#include "compiler/patterns/recognize.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <random>

#include "llvm/Analysis/ConstantFolding.h"

namespace wavejit::compiler {
namespace {

using Numbers = std::array<double, kMaxSources>;
using Sample = std::array<uint32_t, kMaxSources>;

enum class Contract : uint8_t {
  kExact,
  kQuietInputs,    // Exact, but signaling NaNs are left open.
  kNonzeroInput,   // Exact, but 0 is left open.
  kRelativeError,  // Within 4 ULP. An f32 denormal counts as zero, in and out.
  kAbsoluteError,
};

// What an LLVM operation means. The signature has the result, then the operands: i32, float,
// double.
struct Meaning {
  Intrinsic::ID id;
  std::string_view signature;
  Contract contract;
  double (*value)(Numbers);
};

uint32_t Word(double number) { return static_cast<int32_t>(number); }
double Turns(double x) { return std::remainder(x, 1.0) * 2 * std::numbers::pi; }
template <llvm::APFloat (*kPick)(const llvm::APFloat&, const llvm::APFloat&)>
double Picked(Numbers n) {
  return kPick(llvm::APFloat(n[0]), llvm::APFloat(n[1])).convertToDouble();
}

using enum Contract;
const Meaning kMeanings[] = {
    {Intrinsic::amdgcn_rcp, "ff", kRelativeError, [](Numbers n) { return 1 / n[0]; }},
    {Intrinsic::amdgcn_rcp, "dd", kRelativeError, [](Numbers n) { return 1 / n[0]; }},
    {Intrinsic::amdgcn_rsq, "ff", kRelativeError, [](Numbers n) { return 1 / std::sqrt(n[0]); }},
    {Intrinsic::amdgcn_rsq, "dd", kRelativeError, [](Numbers n) { return 1 / std::sqrt(n[0]); }},
    {Intrinsic::amdgcn_sqrt, "ff", kRelativeError, [](Numbers n) { return std::sqrt(n[0]); }},
    {Intrinsic::amdgcn_exp2, "ff", kRelativeError, [](Numbers n) { return std::exp2(n[0]); }},
    {Intrinsic::amdgcn_log, "ff", kRelativeError, [](Numbers n) { return std::log2(n[0]); }},
    {Intrinsic::amdgcn_sin, "ff", kAbsoluteError, [](Numbers n) { return std::sin(Turns(n[0])); }},
    {Intrinsic::amdgcn_cos, "ff", kAbsoluteError, [](Numbers n) { return std::cos(Turns(n[0])); }},
    {Intrinsic::minimumnum, "fff", kExact, Picked<llvm::minimumnum>},
    {Intrinsic::maximumnum, "fff", kExact, Picked<llvm::maximumnum>},
    {Intrinsic::minnum, "fff", kQuietInputs, Picked<llvm::minimumnum>},
    {Intrinsic::maxnum, "fff", kQuietInputs, Picked<llvm::maximumnum>},
    {Intrinsic::minimum, "fff", kExact, Picked<llvm::minimum>},
    {Intrinsic::maximum, "fff", kExact, Picked<llvm::maximum>},
    {Intrinsic::ldexp, "ffi", kExact,
     [](Numbers n) { return std::ldexp(n[0], static_cast<int>(n[1])); }},
    {Intrinsic::amdgcn_frexp_mant, "ff", kExact,
     [](Numbers n) {
       int exponent = 0;
       return std::frexp(n[0], &exponent);
     }},
    {Intrinsic::amdgcn_frexp_exp, "if", kExact,
     [](Numbers n) { return std::isnormal(n[0]) ? std::logb(n[0]) + 1 : 0.0; }},
    {Intrinsic::ctlz, "ii", kNonzeroInput,
     [](Numbers n) -> double { return std::countl_zero(Word(n[0])); }},
    {Intrinsic::cttz, "ii", kNonzeroInput,
     [](Numbers n) -> double { return std::countr_zero(Word(n[0])); }},
    {Intrinsic::fshr, "iiii", kExact,
     [](Numbers n) -> double {
       return static_cast<int32_t>((uint64_t{Word(n[0])} << 32 | Word(n[1])) >> Word(n[2]) % 32);
     }},
};

constexpr uint32_t kSignalingNan = 0x7f800001;

// The random ones come first, because they turn most instructions away at once.
std::vector<Sample> MakeSamples(size_t sources) {
  // Each is of interest as a float, as an integer or as both.
  constexpr uint32_t kEdges[] = {
      0,          1,          31,         32,         149,          0xffffff6a,
      0xffffffff, 0x80000000, 0x007fffff, 0x00800000, 0x3f800000,   0xbfc00000,
      0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000, kSignalingNan};
  std::mt19937 random(1);
  const auto draw = [&](int i) -> uint32_t {
    const uint32_t bits = random();
    if (i % 4 == 1) return (bits & 0x83ffffff) | 0x3e000000;  // A float of ordinary size.
    return i % 4 == 2 ? bits >> random() % 32 : bits;
  };
  std::vector<Sample> samples;
  samples.reserve(128 + std::size(kEdges) * std::size(kEdges));
  for (int i = 0; i < 128; ++i) samples.push_back({draw(i + 1), draw(i / 4 + 1), draw(i)});
  for (const uint32_t first : kEdges) {
    for (const uint32_t second : std::span(kEdges).first(sources == 1 ? 1 : std::size(kEdges))) {
      samples.push_back({first, second, kEdges[random() % std::size(kEdges)]});
    }
  }
  return samples;
}

// Null if LLVM cannot fold an operation.
llvm::Constant* Evaluate(Value* value, llvm::DenseMap<Value*, llvm::Constant*>& known) {
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) return constant;
  if (const auto found = known.find(value); found != known.end()) return found->second;
  auto* operation = llvm::dyn_cast<Instruction>(value);
  if (operation == nullptr) return nullptr;
  llvm::SmallVector<llvm::Constant*, 4> inputs;
  for (Value* operand : operation->operands()) {
    inputs.push_back(Evaluate(operand, known));
    if (inputs.back() == nullptr) return nullptr;
  }
  // LLVM leaves roots of infinities and negative numbers to run time.
  const auto* radicand = llvm::dyn_cast<llvm::ConstantFP>(inputs[0]);
  if (IntrinsicOf(value) == Intrinsic::sqrt && radicand != nullptr) {
    const double root = std::sqrt(radicand->getValue().convertToDouble());
    return known[value] = llvm::ConstantFP::get(value->getType(), root);
  }
  return known[value] =
             llvm::ConstantFoldInstOperands(operation, inputs, operation->getDataLayout());
}

double AsNumber(uint64_t bits, char letter) {
  if (letter == 'i') return static_cast<int32_t>(bits);
  return letter == 'd' ? std::bit_cast<double>(bits)
                       : std::bit_cast<float>(static_cast<uint32_t>(bits));
}

double Flushed(double x) { return std::abs(x) < FLT_MIN ? std::copysign(0.0, x) : x; }

Value* LeafOf(const Trace& trace, unsigned source) {
  const unsigned width = trace.source_bits[source] == 64 ? 2 : 1;
  return trace.function->getArg(source * kSourceWidths.size() + width);
}

bool AgreesOn(const Sample& sample, const Trace& trace, const Meaning& meaning) {
  const bool flushes = meaning.contract == kRelativeError && meaning.signature[0] == 'f';
  llvm::DenseMap<Value*, llvm::Constant*> known;
  Numbers numbers = {};
  for (auto [i, letter] : llvm::enumerate(meaning.signature.substr(1))) {
    const double as_float = AsNumber(sample[i], 'f');
    const bool is_signaling = std::isnan(as_float) && (sample[i] & 0x400000) == 0;
    if (meaning.contract == kQuietInputs && is_signaling) return true;
    if (meaning.contract == kNonzeroInput && sample[i] == 0) return true;
    const uint64_t bits = letter == 'd' ? std::bit_cast<uint64_t>(as_float) : sample[i];
    numbers[i] = flushes ? Flushed(as_float) : AsNumber(bits, letter);
    known[LeafOf(trace, i)] = llvm::ConstantInt::get(LeafOf(trace, i)->getType(), bits);
  }
  const llvm::Constant* result = Evaluate(trace.tree(), known);
  const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(result);
  const auto* real = llvm::dyn_cast_or_null<llvm::ConstantFP>(result);
  if (integer == nullptr && real == nullptr) return false;
  const llvm::APInt bits =
      real != nullptr ? real->getValue().bitcastToAPInt() : integer->getValue();
  const double got = AsNumber(bits.getZExtValue(), meaning.signature[0]);

  double wanted = meaning.value(numbers);
  if (meaning.signature[0] == 'f') wanted = static_cast<float>(wanted);
  if (flushes) wanted = Flushed(wanted);
  if (std::isnan(wanted)) return std::isnan(got);
  if (got == wanted && std::signbit(got) == std::signbit(wanted)) return true;
  const double scale = meaning.contract == kAbsoluteError   ? 1
                       : meaning.contract == kRelativeError ? std::abs(wanted)
                                                            : 0;
  return std::abs(got - wanted) < scale * 4 * FLT_EPSILON;
}

bool HasSignature(const Trace& trace, std::string_view signature) {
  const auto bits = [&](size_t i) {
    return i >= signature.size() ? 0U : signature[i] == 'd' ? 64U : 32U;
  };
  return trace.results.size() == 1 && trace.results[0].bits == bits(0) &&
         trace.source_bits == std::array{bits(1), bits(2), bits(3)};
}

Value* Build(const Trace& trace, const Meaning& meaning) {
  llvm::IRBuilder<> b(&trace.function->front().front());
  const auto type = [&](char letter) -> Type* {
    return letter == 'i' ? b.getInt32Ty() : letter == 'f' ? b.getFloatTy() : b.getDoubleTy();
  };
  Values operands;
  for (auto [i, letter] : llvm::enumerate(meaning.signature.substr(1))) {
    operands.push_back(b.CreateBitCast(LeafOf(trace, i), type(letter)));
  }
  if (meaning.contract == kNonzeroInput) operands.push_back(b.getTrue());
  return b.CreateIntrinsic(type(meaning.signature[0]), meaning.id, operands);
}

}  // namespace

Value* Recognize(const Trace& trace, bool is_approximate) {
  static const std::array samples = {MakeSamples(1), MakeSamples(2)};
  for (const Meaning& meaning : kMeanings) {
    const auto agrees = [&](const Sample& sample) { return AgreesOn(sample, trace, meaning); };
    if (is_approximate == (meaning.contract >= kRelativeError) &&
        HasSignature(trace, meaning.signature) &&
        llvm::all_of(samples[meaning.signature.size() > 2 ? 1 : 0], agrees)) {
      return Build(trace, meaning);
    }
  }
  return nullptr;
}

}  // namespace wavejit::compiler

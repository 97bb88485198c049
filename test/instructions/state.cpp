#include "test/instructions/state.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Error.h"
#include "runtime/exec/dispatch.h"

namespace wavejit {
namespace {

constexpr unsigned kVcc = 106;
constexpr unsigned kExec = 126;

absl::Status Bad(llvm::StringRef text, const char* problem) {
  return absl::InvalidArgumentError(absl::StrCat("'", text.str(), "' ", problem));
}

absl::StatusOr<uint64_t> ParseFloat(llvm::StringRef text, unsigned bits) {
  if (text.consume_back("h")) bits = 16;
  llvm::APFloat number(bits == 64   ? llvm::APFloat::IEEEdouble()
                       : bits == 32 ? llvm::APFloat::IEEEsingle()
                                    : llvm::APFloat::IEEEhalf());
  if (llvm::errorToBool(
          number.convertFromString(text, llvm::APFloat::rmNearestTiesToEven).takeError())) {
    return Bad(text, "is not a number");
  }
  return number.bitcastToAPInt().getZExtValue();
}

absl::StatusOr<uint64_t> ParseNumber(llvm::StringRef text, unsigned bits) {
  llvm::StringRef digits = text;
  const bool negative = digits.consume_front("-");
  llvm::APInt magnitude;
  if (digits.getAsInteger(0, magnitude)) return ParseFloat(text, bits);
  if (magnitude.getActiveBits() > bits) return Bad(text, "does not fit");
  return negative ? -magnitude.getZExtValue() : magnitude.getZExtValue();
}

// A number or a formula.
absl::StatusOr<uint64_t> Evaluate(llvm::StringRef text, unsigned bits, unsigned lane) {
  const auto term = [&](llvm::StringRef word) -> absl::StatusOr<uint64_t> {
    if (word == "lane") return lane;
    return ParseNumber(word, bits);
  };
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words);
  if (words.size() % 2 == 0) return Bad(text, "is not a number or a formula");
  WAVEJIT_ASSIGN_OR_RETURN(uint64_t left, term(words[0]));
  for (size_t i = 1; i < words.size(); i += 2) {
    WAVEJIT_ASSIGN_OR_RETURN(const uint64_t right, term(words[i + 1]));
    const auto result = llvm::StringSwitch<std::optional<uint64_t>>(words[i])
                            .Case("+", left + right)
                            .Case("-", left - right)
                            .Case("*", left * right)
                            .Case("/", right == 0 ? 0 : left / right)
                            .Case("%", right == 0 ? 0 : left % right)
                            .Case("&", left & right)
                            .Case("|", left | right)
                            .Case("^", left ^ right)
                            .Default(std::nullopt);
    if (!result) return Bad(words[i], "is not an operator");
    left = *result;
  }
  return left;
}

// The items of a list, or else `repeats` values of a number or formula.
absl::StatusOr<std::vector<uint64_t>> Numbers(const Value& value, unsigned bits, size_t repeats) {
  std::vector<uint64_t> numbers(value.is_list ? value.items.size() : repeats);
  for (size_t i = 0; i < numbers.size(); ++i) {
    WAVEJIT_ASSIGN_OR_RETURN(numbers[i],
                             Evaluate(value.is_list ? value.items[i].text : value.text, bits, i));
  }
  return numbers;
}

absl::Status SetScalars(const Value& value, std::span<uint32_t> registers) {
  const bool is_pair = registers.size() == 2 && !value.is_list;
  WAVEJIT_ASSIGN_OR_RETURN(std::vector<uint64_t> numbers, Numbers(value, is_pair ? 64 : 32, 1));
  if (is_pair) numbers.push_back(numbers[0] >> 32);
  if (numbers.size() != registers.size()) return Bad(value.key, "needs a number for each register");
  std::ranges::copy(numbers, registers.begin());
  return absl::OkStatus();
}

absl::Status SetVectors(CaseState& state, const Value& value, size_t first, size_t count,
                        uint32_t ulps) {
  if (count > 2) {
    if (value.items.size() != count) return Bad(value.key, "needs an item for each register");
    for (size_t i = 0; i < count; ++i) {
      WAVEJIT_RETURN_IF_ERROR(SetVectors(state, value.items[i], first + i, 1, ulps));
    }
    return absl::OkStatus();
  }
  WAVEJIT_ASSIGN_OR_RETURN(const std::vector<uint64_t> lanes,
                           Numbers(value, 32 * count, state.wave_size));
  if (lanes.size() > state.wave_size) return Bad(value.key, "has more items than the wave lanes");
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    const size_t low = (first * state.wave_size) + lane;
    state.vgprs[low] = lanes[lane];
    state.tolerance[low] = ulps;
    if (count == 2) state.vgprs[low + state.wave_size] = lanes[lane] >> 32;
  }
  return absl::OkStatus();
}

// `place` is what follows the @ of the key.
absl::Status SetMemory(const Value& value, llvm::StringRef place, unsigned wave_size,
                       std::span<uint32_t> dwords) {
  const auto [offset_text, type] = place.split('.');
  const unsigned bytes = llvm::StringSwitch<unsigned>(type)
                             .Case("u8", 1)
                             .Case("u16", 2)
                             .Case("", 4)
                             .Case("u64", 8)
                             .Default(0);
  uint32_t offset = 0;
  if (bytes == 0 || offset_text.getAsInteger(0, offset)) return Bad(value.key, "is not a place");
  const size_t repeats = llvm::StringRef(value.text).contains("lane") ? wave_size : 1;
  WAVEJIT_ASSIGN_OR_RETURN(const std::vector<uint64_t> numbers, Numbers(value, 8 * bytes, repeats));
  const std::span<std::byte> memory = std::as_writable_bytes(dwords);
  if (offset + (numbers.size() * bytes) > memory.size()) return Bad(value.key, "passes the end");
  for (size_t i = 0; i < numbers.size(); ++i) {
    std::memcpy(&memory[offset + (i * bytes)], &numbers[i], bytes);
  }
  return absl::OkStatus();
}

std::span<uint32_t> NamedRegister(CaseState& state, const std::string& name) {
  const std::span<uint32_t> sgprs = state.sgprs;
  const size_t mask_dwords = state.wave_size / 32;
  const std::map<std::string, std::span<uint32_t>> registers = {
      {"scc", {&state.scc, 1}},
      {"mode", {&state.mode, 1}},
      {"m0", sgprs.subspan(state.m0_register, 1)},
      {"vcc", sgprs.subspan(kVcc, mask_dwords)},
      {"vcc_lo", sgprs.subspan(kVcc, 1)},
      {"vcc_hi", sgprs.subspan(kVcc + 1, 1)},
      {"exec", sgprs.subspan(kExec, mask_dwords)},
      {"exec_lo", sgprs.subspan(kExec, 1)},
      {"exec_hi", sgprs.subspan(kExec + 1, 1)}};
  const auto found = registers.find(name);
  return found == registers.end() ? std::span<uint32_t>() : found->second;
}

absl::Status Set(CaseState& state, const Value& value, uint32_t ulps) {
  if (const auto named = NamedRegister(state, value.key); !named.empty()) {
    return SetScalars(value, named);
  }
  llvm::StringRef key = value.key;
  if (key.consume_front("lds@")) return SetMemory(value, key, state.wave_size, state.lds);
  if (key.consume_front("global@")) return SetMemory(value, key, state.wave_size, state.global);

  const size_t base = key.starts_with("a") ? kFirstAgpr : 0;
  const bool is_vector = key.consume_front("v") || key.consume_front("a");
  const size_t registers =
      is_vector ? (state.vgprs.size() / state.wave_size) - base : state.sgprs.size();
  size_t first = 0;
  if ((!is_vector && !key.consume_front("s")) || key.consumeInteger(10, first)) {
    return Bad(value.key, "names no state");
  }
  size_t last = first;
  if (key.consume_front("-") && key.consumeInteger(10, last)) return Bad(value.key, "has no end");
  if (!key.empty() || last < first || last >= registers) return Bad(value.key, "names no state");
  const size_t count = last - first + 1;
  return is_vector ? SetVectors(state, value, base + first, count, ulps)
                   : SetScalars(value, std::span(state.sgprs).subspan(first, count));
}

}  // namespace

CaseState::CaseState(const Target& target, unsigned wave_size)
    : wave_size(wave_size),
      m0_register(target.generation.starts_with("cdna") ? 124 : 125),
      mode(kDefaultMode),
      sgprs(128),
      vgprs(size_t{target.vector_registers} * wave_size),
      tolerance(vgprs.size()),
      lds(kCaseMemoryBytes / 4),
      global(kCaseMemoryBytes / 4) {
  std::ranges::fill(NamedRegister(*this, "exec"), ~uint32_t{0});
}

absl::Status CaseState::Apply(const std::vector<Value>& items, uint32_t ulps) {
  for (const Value& item : items) WAVEJIT_RETURN_IF_ERROR(Set(*this, item, ulps));
  return absl::OkStatus();
}

std::string Differences(const CaseState& expected, const CaseState& actual) {
  constexpr int kMostLines = 12;
  std::string text;
  int lines = 0;
  const auto compare = [&](const std::vector<uint32_t>& wanted, const std::vector<uint32_t>& found,
                           const auto& name, std::span<const uint32_t> tolerance = {}) {
    if (wanted == found) return;
    for (size_t i = 0; i < wanted.size(); ++i) {
      const uint32_t distance = std::max(wanted[i], found[i]) - std::min(wanted[i], found[i]);
      if (distance <= (tolerance.empty() ? 0 : tolerance[i]) || ++lines > kMostLines) continue;
      absl::StrAppendFormat(&text, "%s is %#x, not %#x\n", name(i), found[i], wanted[i]);
    }
  };
  compare({expected.scc, expected.mode}, {actual.scc, actual.mode},
          [](size_t i) { return i == 0 ? "scc" : "mode"; });
  compare(expected.sgprs, actual.sgprs, [](size_t i) { return absl::StrCat("s", i); });
  compare(
      expected.vgprs, actual.vgprs,
      [&](size_t i) {
        return absl::StrCat("v", i / expected.wave_size, " in lane ", i % expected.wave_size);
      },
      expected.tolerance);
  compare(expected.lds, actual.lds, [](size_t i) { return absl::StrCat("lds@", 4 * i); });
  compare(expected.global, actual.global, [](size_t i) { return absl::StrCat("global@", 4 * i); });
  return text;
}

}  // namespace wavejit

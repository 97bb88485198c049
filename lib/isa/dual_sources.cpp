#include "lib/isa/dual_sources.h"

#include <cstring>

#include "llvm/ADT/StringExtras.h"

namespace wavejit {
namespace {

constexpr llvm::StringLiteral kNote = " ; to be flipped: ";

llvm::SmallVector<llvm::StringRef, 4> OperandsOf(llvm::StringRef half) {
  llvm::SmallVector<llvm::StringRef, 4> operands;
  half.split(';').first.split("//").first.split(operands, ',');
  for (llvm::StringRef& operand : operands) operand = operand.trim();
  return operands;
}

std::string Separate(llvm::StringRef line) {
  const auto [x, y] = line.split("::");
  if (!y.ltrim().starts_with("v_dual_")) return line.str();
  const auto first = OperandsOf(x);
  const auto second = OperandsOf(y);
  std::vector<std::string> changed(second.begin(), second.end());
  uint32_t flipped = 0;
  // The sources follow the destination, and their fields have nine bits between them.
  for (size_t i = 1; i < std::min({first.size(), second.size(), size_t{3}}); ++i) {
    llvm::StringRef name = second[i];
    unsigned number = 0;
    if (name != first[i] || !name.consume_front("v") || name.getAsInteger(10, number)) continue;
    changed[i] = "v" + std::to_string(number ^ 1);
    flipped |= 1U << 9 * (i - 1);
  }
  if (flipped == 0) return line.str();
  return (x + ":: " + llvm::join(changed, ", ") + kNote + llvm::Twine(flipped)).str();
}

}  // namespace

std::string SeparateDualSources(llvm::StringRef text) {
  std::string separated;
  for (const llvm::StringRef line : llvm::split(text, '\n')) separated += Separate(line) + '\n';
  return separated;
}

uint32_t BitsToRestore(const char* instruction) {
  if (instruction == nullptr) return 0;
  uint32_t bits = 0;
  llvm::StringRef(instruction, std::strcspn(instruction, "\n"))
      .split(kNote)
      .second.getAsInteger(10, bits);
  return bits;
}

}  // namespace wavejit

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "lib/isa/target.h"
#include "lib/machine/address_space.h"
#include "lib/machine/declared_registers.h"

namespace wavejit {

class Translator;

enum class Tier : uint8_t { kAuto, kPatterns, kRegions };

struct ProgramStatistics {
  uint64_t patterns = 0;                 // Distinct tier-1 functions that the program's code uses.
  double decode_seconds = 0;             // Decoding and matching patterns.
  double compile_seconds = 0;            // Making or loading native code.
  std::vector<std::string> approximate;  // Sorted names of the approximate instructions reached.
};

// The translations of GPU code in one address space. Code is read when a wave first reaches it, so
// make a new Program when code in memory changes. Patterns are shared by the whole process, which
// makes that cheap. Thread-safe.
class Program {
 public:
  Program(const Target& target, const AddressSpace& memory);
  ~Program();

  const Target& target() const { return target_; }
  // Totals since construction.
  ProgramStatistics statistics() const;
  // Whether memory still holds the code that has been translated.
  bool IsCurrent() const;
  Translator& translator(const DeclaredRegisters& registers) const;

 private:
  std::vector<Translator*> Translators() const;

  const Target& target_;
  const AddressSpace& memory_;
  mutable std::mutex mutex_;
  mutable std::map<DeclaredRegisters, std::unique_ptr<Translator>> translators_;
};

}  // namespace wavejit

#pragma once

#include <set>
#include <vector>

#include "lib/machine/address_space.h"

namespace wavejit::debug {

// A view of memory for one thread's launch, which keeps what is needed to undo its stores.
class Journal : public AddressSpace {
 public:
  explicit Journal(const AddressSpace& real) : real_(real) {}

  std::optional<Mapping> Find(uint64_t address) const override { return real_.Find(address); }
  std::optional<Mapping> FindToWrite(uint64_t address) const override;
  std::string Describe(uint64_t address) const override { return real_.Describe(address); }

  void Undo() const;

 private:
  struct Copy {
    Mapping part;
    std::vector<uint8_t> bytes;
  };

  const AddressSpace& real_;
  mutable std::vector<Copy> copies_;  // Oldest first.
  mutable std::set<std::pair<uint64_t, uint64_t>> copied_;
};

}  // namespace wavejit::debug

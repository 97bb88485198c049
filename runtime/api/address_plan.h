#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "absl/status/statusor.h"

namespace wavejit {

// Chooses GPU addresses. Each range goes in the middle of the widest hole, so that an overrun
// reaches no neighbour: a thousand live ranges still lie 32 GiB apart. Thread-safe.
class AddressPlan {
 public:
  AddressPlan();

  // The start is a multiple of 64 KiB.
  absl::StatusOr<uint64_t> Reserve(uint64_t size);
  void Release(uint64_t start);
  // The start of the range that holds the address, or that it most likely strayed from.
  std::optional<uint64_t> Nearest(uint64_t address) const;

 private:
  using Hole = std::pair<uint64_t, uint64_t>;  // Size, then start.

  mutable std::mutex mutex_;
  std::map<uint64_t, uint64_t> ends_;  // By start. An empty range stands at each limit.
  std::set<Hole> holes_;
};

}  // namespace wavejit

#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "lib/machine/address_space.h"
#include "wavejit/remu.h"

namespace wavejit {

// A wave in a library with remu's ABI. It runs in a child process, on its own copy of all memory,
// so its stores and its crashes do not reach this one.
class Peer {
 public:
  struct Start {
    std::string library;
    Mapping code;
    std::vector<Mapping> mappings;  // By address. The child gets a copy at each GPU address.
    bool uses_host_addresses;
    uint32_t lanes;
    uint32_t lds_bytes;
    std::span<const uint32_t> sgprs;
    std::span<const uint32_t> vgprs;  // As [register][lane].
  };
  struct Step {
    int32_t result;
    remu_snapshot after;
  };

  Peer() = default;
  Peer(const Peer&) = delete;
  ~Peer();

  // Returns when the child has its copy of memory.
  absl::Status Begin(const Start& start, const std::function<bool()>& cancelled);
  // The error says how the library crashed or hung, or is CANCELLED.
  absl::Status Next(Step& step, const std::function<bool()>& cancelled);

 private:
  absl::Status Receive(std::span<std::byte> bytes, const std::function<bool()>& cancelled);
  int Reap();

  pid_t child_ = -1;
  int socket_ = -1;
};

}  // namespace wavejit

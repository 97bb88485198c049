// The host's side of ROCm's host calls, through which the printf and assert of HIP and Triton send
// their text. The layouts are those of hostcall_impl.cl and services.cl in the device libraries.

#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "lib/machine/address_space.h"
#include "runtime/print/transcript.h"

namespace wavejit::print {

// The mappings that the runtime changes while it serves the buffer at this address.
std::vector<Mapping> HostcallMappings(const AddressSpace& memory, uint64_t buffer);

// A wave holds one packet at a time, and must never find that none is free.
uint64_t HostcallBufferBytes(uint64_t waves);
// The memory is zeroed, and has that size.
void PrepareHostcallBuffer(const Mapping& memory, uint64_t waves);

// Thread-safe.
class Hostcalls {
 public:
  // Lets the waves go on that wait for text to be printed. Any other service is an error.
  absl::Status Answer(const AddressSpace& memory, uint64_t buffer, Transcript& transcript);

 private:
  // A message comes in parts. The slots then get the reply.
  void Receive(std::span<uint64_t, 8> slots, Transcript& transcript);

  std::mutex mutex_;
  std::map<uint64_t, std::string> messages_;
  uint64_t last_id_ = 0;
};

}  // namespace wavejit::print

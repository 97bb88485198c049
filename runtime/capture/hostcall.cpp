#include "runtime/capture/hostcall.h"

#include <atomic>

namespace wavejit::capture {
namespace {

constexpr uint32_t kPrintf = 2;
constexpr uint32_t kReady = 1;
// A list that is longer has a loop.
constexpr unsigned kMaxPackets = 1 << 16;

struct Buffer {
  uint64_t headers;
  uint64_t payloads;
  uint64_t doorbell;
  uint64_t free_stack;
  uint64_t ready_stack;
  uint64_t index_mask;
};

struct Header {
  uint64_t next;
  uint64_t active_lanes;
  uint32_t service;
  uint32_t control;
};

// The start of amd_signal_t.
struct Doorbell {
  int64_t kind;
  int64_t value;
  uint64_t mailbox;
};

template <typename T>
T* At(const AddressSpace& memory, uint64_t address) {
  const std::optional<Mapping> mapping = memory.Find(address);
  const uint64_t offset = mapping ? address - mapping->address : 0;
  if (!mapping || address % alignof(T) != 0 || mapping->size - offset < sizeof(T)) return nullptr;
  return reinterpret_cast<T*>(mapping->host + offset);
}

}  // namespace

std::vector<Mapping> HostcallMappings(const AddressSpace& memory, uint64_t buffer) {
  const Buffer* fields = At<Buffer>(memory, buffer);
  if (fields == nullptr) return {};
  const Doorbell* doorbell = At<Doorbell>(memory, fields->doorbell);
  std::vector<Mapping> mappings;
  for (const uint64_t address :
       {buffer, fields->doorbell, doorbell == nullptr ? 0 : doorbell->mailbox}) {
    if (const std::optional<Mapping> mapping = memory.Find(address)) mappings.push_back(*mapping);
  }
  return mappings;
}

void AnswerHostcalls(const AddressSpace& memory, uint64_t buffer) {
  auto* fields = At<Buffer>(memory, buffer);
  if (fields == nullptr) return;
  uint64_t packet = std::atomic_ref(fields->ready_stack).exchange(0);
  for (unsigned i = 0; packet != 0 && i < kMaxPackets; ++i) {
    auto* header =
        At<Header>(memory, fields->headers + (sizeof(Header) * (packet & fields->index_mask)));
    if (header == nullptr) return;
    // Its wave may use the packet again as soon as it is answered.
    packet = header->next;
    if (header->service == kPrintf) std::atomic_ref(header->control) &= ~kReady;
  }
}

}  // namespace wavejit::capture

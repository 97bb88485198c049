#include "runtime/print/hostcall.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "absl/strings/str_cat.h"
#include "runtime/print/format.h"

namespace wavejit::print {
namespace {

constexpr uint32_t kPrintf = 2;
constexpr uint32_t kReady = 1;
// More than the waves that are ever resident.
constexpr uint64_t kMaxPackets = 1 << 18;

// A message's descriptor.
constexpr uint64_t kBegins = 1;
constexpr uint64_t kEnds = 2;
constexpr unsigned kLengthShift = 5;
constexpr unsigned kIdShift = 8;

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
  uint32_t event;
};

using Payload = std::array<std::array<uint64_t, 8>, 64>;

// What comes before the headers in a buffer of our own.
struct alignas(64) Front {
  Buffer buffer;
  Doorbell doorbell;
  uint64_t mailbox;
};

uint64_t PacketsFor(uint64_t waves) { return std::bit_ceil(std::min(waves, kMaxPackets)); }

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

uint64_t HostcallBufferBytes(uint64_t waves) {
  return sizeof(Front) + PacketsFor(waves) * (sizeof(Header) + sizeof(Payload));
}

void PrepareHostcallBuffer(const Mapping& memory, uint64_t waves) {
  const uint64_t packets = PacketsFor(waves);
  const uint64_t headers = memory.address + sizeof(Front);
  // Above its index, a packet's number has a tag, which keeps it from being 0.
  *reinterpret_cast<Front*>(memory.host) = {
      .buffer = {.headers = headers,
                 .payloads = headers + packets * sizeof(Header),
                 .doorbell = memory.address + offsetof(Front, doorbell),
                 .free_stack = packets,
                 .index_mask = packets - 1},
      .doorbell = {.kind = 1, .mailbox = memory.address + offsetof(Front, mailbox), .event = 1}};
  auto* first = reinterpret_cast<Header*>(memory.host + sizeof(Front));
  for (uint64_t i = 1; i < packets; ++i) first[i - 1].next = packets + i;
}

void Hostcalls::Receive(std::span<uint64_t, 8> slots, Transcript& transcript) {
  const uint64_t descriptor = slots[0];
  const uint64_t id = (descriptor & kBegins) != 0 ? ++last_id_ : descriptor >> kIdShift;
  std::string& message = messages_[id];
  message.append(reinterpret_cast<const char*>(&slots[1]), 8 * (descriptor >> kLengthShift & 7));
  slots[0] = id << kIdShift;
  if ((descriptor & kEnds) == 0) return;
  Arguments arguments(message);
  const bool is_error = (arguments.NextNumber().value_or("0").front() & 1) != 0;
  const std::string_view format = arguments.NextString().value_or("");
  std::string text = Format(format, arguments);
  slots[0] = text.size();
  transcript.Add(std::move(text), is_error);
  messages_.erase(id);
}

absl::Status Hostcalls::Answer(const AddressSpace& memory, uint64_t buffer,
                               Transcript& transcript) {
  auto* fields = At<Buffer>(memory, buffer);
  if (fields == nullptr) return absl::OkStatus();
  const std::scoped_lock lock(mutex_);
  uint64_t packet = std::atomic_ref(fields->ready_stack).exchange(0);
  // A list that is longer has a loop.
  for (uint64_t i = 0; packet != 0 && i < kMaxPackets; ++i) {
    const uint64_t index = packet & fields->index_mask;
    auto* header = At<Header>(memory, fields->headers + sizeof(Header) * index);
    auto* payload = At<Payload>(memory, fields->payloads + sizeof(Payload) * index);
    if (header == nullptr || payload == nullptr)
      return absl::InvalidArgumentError("its host call lies outside the buffer");
    if (header->service != kPrintf) {
      return absl::UnimplementedError(
          absl::StrCat("it calls host service ", header->service,
                       ", which needs the runtime: use 'wavejit exec'"));
    }
    for (uint64_t lanes = header->active_lanes; lanes != 0; lanes &= lanes - 1)
      Receive((*payload)[std::countr_zero(lanes)], transcript);
    // Its wave may use the packet again as soon as it is answered.
    packet = header->next;
    std::atomic_ref(header->control) &= ~kReady;
  }
  return absl::OkStatus();
}

}  // namespace wavejit::print

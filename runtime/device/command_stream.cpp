#include "runtime/device/command_stream.h"

#include <array>

#include "runtime/device/dispatcher.h"

namespace wavejit::device {
namespace {

constexpr size_t kMaxDepth = 4;

}  // namespace

bool CommandStream::Has(uint64_t dwords) const {
  if (dwords > (InBuffer() ? buffers_.back().size() : ring_.size())) {
    throw BadPacket("a packet of " + std::to_string(dwords) + " dwords passes its buffer's end");
  }
  return InBuffer() || ring_position_ + dwords <= ring_end_;
}

uint32_t CommandStream::operator[](uint64_t index) const {
  if (!InBuffer()) return ring_[(ring_position_ + index) % ring_.size()];
  Has(index + 1);
  return buffers_.back()[index];
}

void CommandStream::Skip(uint64_t dwords) {
  if (!InBuffer()) {
    ring_position_ += dwords;
    return;
  }
  Has(dwords);
  buffers_.back() = buffers_.back().subspan(dwords);
  if (buffers_.back().empty()) buffers_.pop_back();
}

void CommandStream::Return() {
  if (InBuffer()) buffers_.pop_back();
}

void CommandStream::Call(uint64_t address, uint64_t dwords) {
  if (buffers_.size() == kMaxDepth) throw BadPacket("its indirect buffers nest too deeply");
  if (dwords != 0) buffers_.emplace_back(memory_.At<const uint32_t>(address, dwords), dwords);
}

bool Satisfies(unsigned function, uint32_t value, uint32_t reference) {
  const std::array results = {true,
                              (value < reference),
                              value <= reference,
                              value == reference,
                              value != reference,
                              value >= reference,
                              (value > reference)};
  if (function >= results.size()) throw BadPacket("a wait has the unknown function 7");
  return results[function];
}

}  // namespace wavejit::device

// What a thread trace says of each instruction, from specs/thread_traces.json.
#pragma once

#include <cstdint>
#include <optional>

#include "jit/front/facts.h"
#include "lib/isa/target.h"

namespace wavejit::device {

enum class SqttKind : uint8_t {
  kUnsupported,
  kNone,
  kImmediate,
  kValu,
  kInst,
  kBranch,       // Its class is one more if it is not taken.
  kJump,         // The new PC follows.
  kBarrierWait,  // The token mask can leave it out.
};

struct SqttClass {
  SqttKind kind = SqttKind::kUnsupported;
  unsigned number = 0;
};

// The version of the target's packets. Nothing if its traces are not supported.
std::optional<unsigned> SqttLayoutOf(const Target& target);

SqttClass Classify(unsigned layout, const jit::Facts& facts);

}  // namespace wavejit::device

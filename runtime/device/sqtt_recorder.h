#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/check/listener.h"
#include "runtime/device/model.h"
#include "runtime/device/sqtt_classes.h"
#include "runtime/device/sqtt_packets.h"

namespace wavejit::device {

// Turns one dispatch into packets. An engine watches one SIMD, as on hardware. That SIMD gets a
// workgroup of each round of the GPU's WGPs, whole, unless it still holds an earlier one.
class SqttRecorder : public check::Listener {
 public:
  struct Engine {
    SqttPackets packets;
    uint64_t room;                  // In bytes. 0 if it records nothing.
    std::optional<uint64_t> group;  // The number of the one that it watches.
    uint32_t started = 0;           // A bit for each wave of that.
    uint64_t next_group = 0;        // Those before it have begun.
  };

  SqttRecorder(const Model& model, unsigned layout, std::vector<Engine> engines)
      : wgps_(model.compute_units / 2), layout_(layout), engines_(std::move(engines)) {}

  void BeginTurn(const check::Step& step) override { interest.each_instruction = Wants(step); }
  void After(const check::Step& step, Stop stop) override;
  void EndGroup(const Group& group) override;

  const std::vector<Engine>& engines() const { return engines_; }
  // The text of an instruction that it cannot record, or nothing.
  const std::string& unsupported() const { return unsupported_; }

 private:
  bool Wants(const check::Step& step);
  Engine* EngineOf(const Group& group);
  SqttClass ClassOf(const check::Instruction& instruction);

  const unsigned wgps_;
  const unsigned layout_;
  std::vector<Engine> engines_;
  std::vector<std::optional<SqttClass>> classes_;  // By the instruction's number.
  std::string unsupported_;
};

}  // namespace wavejit::device

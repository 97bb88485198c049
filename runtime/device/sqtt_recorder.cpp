#include "runtime/device/sqtt_recorder.h"

#include <algorithm>

namespace wavejit::device {

SqttRecorder::Engine* SqttRecorder::EngineOf(const Group& group) {
  const uint64_t wgp = group.number % wgps_;
  return wgp < engines_.size() ? &engines_[wgp] : nullptr;
}

SqttClass SqttRecorder::ClassOf(const check::Instruction& instruction) {
  if (instruction.number >= classes_.size()) classes_.resize(instruction.number + 1);
  std::optional<SqttClass>& known = classes_[instruction.number];
  if (!known) known = Classify(layout_, *instruction.facts);
  return *known;
}

bool SqttRecorder::Wants(const check::Step& step) {
  Engine* engine = EngineOf(*step.group);
  if (engine == nullptr || engine->packets.bytes().size() >= engine->room) return false;
  // One that found the SIMD taken stays unwatched.
  if (!engine->group && step.group->number >= engine->next_group) {
    engine->group = step.group->number;
    engine->started = 0;
  }
  engine->next_group = std::max(engine->next_group, step.group->number + 1);
  if (engine->group != step.group->number) return false;
  if ((engine->started >> step.index & 1) == 0) engine->packets.WaveStart(step.index);
  engine->started |= 1U << step.index;
  return true;
}

void SqttRecorder::After(const check::Step& step, Stop stop) {
  if (!interest.each_instruction) return;
  SqttPackets& packets = EngineOf(*step.group)->packets;
  const auto [kind, number] = ClassOf(*step.instruction);
  const bool falls_through = step.wave->pc == step.instruction->pc + step.facts().bytes;
  switch (kind) {
    case SqttKind::kUnsupported:
      unsupported_ = step.facts().text;
      break;
    case SqttKind::kNone:
      break;
    case SqttKind::kImmediate:
      packets.Immediate(step.index);
      break;
    case SqttKind::kValu:
      packets.Valu(step.index);
      break;
    case SqttKind::kInst:
      packets.Inst(step.index, number);
      break;
    case SqttKind::kBranch:
      packets.Inst(step.index, number + (falls_through ? 1 : 0));
      break;
    case SqttKind::kJump:
      packets.Inst(step.index, number);
      packets.NewPc(step.index, step.wave->pc);
      break;
    case SqttKind::kBarrierWait:
      if (packets.WantsBarrierWaits()) packets.Inst(step.index, number);
      break;
  }
  if (stop == Stop::kEnd) packets.WaveEnd(step.index);
}

void SqttRecorder::EndGroup(const Group& group) {
  Engine* engine = EngineOf(group);
  if (engine != nullptr && engine->group == group.number) engine->group.reset();
}

}  // namespace wavejit::device

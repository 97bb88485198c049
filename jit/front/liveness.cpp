#include "jit/front/liveness.h"

namespace wavejit::jit {

void Live::UndoExecChange(Effects::ExecChange change) {
  if (change == Effects::kKeeps) return;
  const VectorSet either = active | inactive;
  if (change != Effects::kWidens) active = either;
  if (change != Effects::kNarrows) inactive = either;
}

void Live::UndoAccesses(const RegionInstruction& instruction) {
  const Effects& effects = *instruction.effects;
  for (const unsigned number : effects.scalar_writes) scalars.reset(number);
  for (const unsigned number : effects.overwritten) active.reset(number);
  for (const unsigned number : effects.vector_writes)
    called[number] = instruction.is_called && HasVector(number);
  for (const unsigned number : effects.scalar_reads) scalars.set(number);
  for (const unsigned number : effects.vector_reads) {
    active.set(number);
    if (effects.crosses_lanes) inactive.set(number);
    if (instruction.is_called) called.set(number);
  }
  if (effects.indexes_scalars) scalars.set();
  if (effects.indexes_vectors) active = inactive = called.set();
  if (instruction.has_all_lanes) inactive.reset();
}

Live& Live::operator|=(const Live& other) {
  scalars |= other.scalars;
  active |= other.active;
  inactive |= other.inactive;
  called |= other.called;
  return *this;
}

}  // namespace wavejit::jit

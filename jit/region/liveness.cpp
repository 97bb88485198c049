#include "jit/region/liveness.h"

#include "lib/machine/group_registers.h"

namespace wavejit::jit {

Live Live::Always() {
  Live live;
  live.scalars.set(kBarrierArrivalsRegister).set(kWaveIndexRegister).set(kInterruptRegister);
  for (unsigned i = kFirstGroupRegister; i < kScalarRegisters; ++i) live.scalars.set(i);
  return live;
}

Live Live::Everything() {
  Live live;
  live.scalars.set();
  live.active.set();
  live.inactive.set();
  return live;
}

void Live::UndoExecChange(Effects::ExecChange change) {
  if (change == Effects::kKeeps) return;
  const Vectors either = active | inactive;
  if (change != Effects::kWidens) active = either;
  if (change != Effects::kNarrows) inactive = either;
}

void Live::UndoAccesses(const Effects& effects) {
  if (effects.indexed) {
    *this = Everything();
    return;
  }
  for (const unsigned number : effects.scalar_writes) scalars.reset(number);
  for (const unsigned number : effects.overwritten) active.reset(number);
  for (const unsigned number : effects.scalar_reads) scalars.set(number);
  for (const unsigned number : effects.vector_reads) {
    active.set(number);
    if (effects.crosses_lanes) inactive.set(number);
  }
  if (effects.has_all_lanes) inactive.reset();
}

Live& Live::operator|=(const Live& other) {
  scalars |= other.scalars;
  active |= other.active;
  inactive |= other.inactive;
  return *this;
}

}  // namespace wavejit::jit

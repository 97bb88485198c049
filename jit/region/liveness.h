#pragma once

#include <bitset>

#include "jit/region/effects.h"

namespace wavejit::jit {

// The registers whose values may yet be read. A vector register counts twice, for the lanes that
// are active now and for the others: a write needs EXEC's mask only if the others are live.
struct Live {
  using Vectors = std::bitset<kMaxVectorRegisters>;

  std::bitset<kScalarRegisters> scalars;
  Vectors active;
  Vectors inactive;

  // What the scheduler reads whenever a wave stops.
  static Live Always();
  static Live Everything();

  size_t CountVectors() const { return (active | inactive).count(); }

  // These two step backwards over an instruction: to just before it changed EXEC, then to its
  // start.
  void UndoExecChange(Effects::ExecChange change);
  void UndoAccesses(const Effects& effects);

  Live& operator|=(const Live& other);
  Live operator&(const Live& other) const {
    return {scalars & other.scalars, active & other.active, inactive & other.inactive};
  }
  bool operator==(const Live&) const = default;
};

}  // namespace wavejit::jit

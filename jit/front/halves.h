#pragma once

#include <span>
#include <vector>

#include "jit/front/facts.h"
#include "jit/ir/function.h"

namespace wavejit::jit {

// A value that an instruction takes from a vector register, or gives to one.
struct RegisterValue {
  unsigned number;
  const ir::Node* value;
};

// The vector registers that an instruction reads or writes only in part.
struct RegisterHalves {
  std::vector<Facts::Part> reads;
  std::vector<Facts::Part> writes;
};

RegisterHalves FindHalves(const ir::Function& instruction, std::span<const RegisterValue> reads,
                          std::span<const RegisterValue> writes);

}  // namespace wavejit::jit

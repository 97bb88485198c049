#pragma once

#include "compiler/machine/code.h"
#include "compiler/support.h"

namespace wavejit::compiler {

class OutOfRegisters : public Refusal {
 public:
  OutOfRegisters(Bank bank, unsigned limit)
      : Refusal("it needs more ", bank == Bank::kScalar ? "scalar" : "vector",
                " registers than the ", limit, " that exist") {}
};

// Removes the instructions that nothing needs.
void RemoveDeadCode(MachineCode& code);

// Numbers the bank's registers, removes the copies that this makes idle, and gives the count used.
// Nothing is spilled.
unsigned AllocateRegisters(MachineCode& code, Bank bank);

}  // namespace wavejit::compiler

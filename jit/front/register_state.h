#pragma once

#include "jit/front/decoder.h"
#include "jit/front/placement.h"
#include "jit/front/traces.h"
#include "lib/machine/memory_port.h"

namespace wavejit::jit {

// How lowering reaches a wave's registers. This class keeps them all in memory, and knows every
// field. Its PCs count from a region's first.
class RegisterState {
 public:
  using Node = ir::Node;

  RegisterState(ir::Builder& builder, const RegisterFile& file) : ir(builder), file(file) {}
  virtual ~RegisterState() = default;

  // Each reaches the register `dword` places after `number`.
  virtual Node* ReadScalar(Node* number, unsigned dword);
  virtual void WriteScalar(Node* number, unsigned dword, Node* value);
  virtual Node* ReadVector(Node* number, unsigned dword);
  // Writes consecutive registers, in the lanes of the mask.
  virtual void WriteVector(Node* number, llvm::ArrayRef<Node*> dwords, Node* lanes);

  Node* ReadMask(unsigned number);
  // The lanes that an instruction starts with.
  virtual Node* Exec() { return ReadMask(kExecRegister); }
  // It need only be right in those lanes, unless the instruction crosses lanes.
  virtual Node* LaneBit(Node* mask) { return ir.LaneBit(mask); }

  // A PC is given as an address.
  virtual Node* Read(const Placement& placement, Input input);
  // Makes a field part of the pattern's key. The value must be a field or a constant.
  virtual uint64_t Settle(const Node* value) { return value->example; }
  // Tells the instruction from others that reach memory.
  virtual Node* SiteNumber(const Placement& /*placement*/) { return ir.U32(0); }
  // Whether the caller will run the instruction's pattern in place of a rare kind of access.
  virtual bool CallsRareAccesses() const { return true; }

  ir::Builder& ir;
  const RegisterFile file;
  Traces traces;

 private:
  // The register and the offset in bytes, as the IR's reads and writes take them.
  std::pair<unsigned, Node*> Locate(Node* number, unsigned dword, unsigned count, unsigned stride);
};

}  // namespace wavejit::jit

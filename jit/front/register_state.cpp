#include "jit/front/register_state.h"

namespace wavejit::jit {

std::pair<unsigned, ir::Node*> RegisterState::Locate(Node* number, unsigned dword, unsigned count,
                                                     unsigned stride) {
  Node* index = ir.Binary(ir::Op::kMin, number, count - 1);
  if (index->IsConstant()) return {index->immediate + dword, ir.U32(0)};
  return {dword, ir.Multiply(index, stride)};
}

ir::Node* RegisterState::ReadScalar(Node* number, unsigned dword) {
  const auto [place, offset] = Locate(number, dword, kScalarRegisters - dword, 4);
  return ir.Append(ir::Op::kReadScalar, ir::kU32, {offset}, place);
}

void RegisterState::WriteScalar(Node* number, unsigned dword, Node* value) {
  const auto [place, offset] = Locate(number, dword, kScalarRegisters - dword, 4);
  ir.Append(ir::Op::kWriteScalar, ir::kVoid, {offset, value}, place);
}

ir::Node* RegisterState::ReadVector(Node* number, unsigned dword) {
  const auto [place, offset] = Locate(number, dword, file.vectors, 4 * file.wave_size);
  return ir.Append(ir::Op::kReadVector, ir::kU32, {offset}, place);
}

void RegisterState::WriteVector(Node* number, llvm::ArrayRef<Node*> dwords, Node* lanes) {
  const auto [place, offset] = Locate(number, 0, file.vectors, 4 * file.wave_size);
  llvm::SmallVector<Node*> operands = {offset, lanes};
  operands.append(dwords.begin(), dwords.end());
  ir.Append(ir::Op::kWriteVector, ir::kVoid, operands, place);
}

ir::Node* RegisterState::ReadMask(unsigned number) {
  Node* low = ReadScalar(ir.U32(number), 0);
  return file.wave_size == 32 ? low : ir.Pair(low, ReadScalar(ir.U32(number), 1));
}

ir::Node* RegisterState::Read(const Placement& placement, Input input) {
  const uint64_t bits = ReadInput(placement, input);
  return input == Input::kPc || input == Input::kNextPc ? ir.Leaf(ir::Op::kAddress, ir::kU64, bits)
                                                        : ir.U32(bits);
}

}  // namespace wavejit::jit

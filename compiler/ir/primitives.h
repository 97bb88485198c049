// What flat code has besides LLVM's arithmetic on i1, i32, i64 and floats. Each is a call.
#pragma once

#include <optional>

#include "compiler/support.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace wavejit::compiler {

enum class Primitive : uint8_t {
  kHigh,        // (i64) -> i32
  kPair,        // (low, high) -> i64
  kInput,       // (Input) -> i32, or i64 for a pointer
  kScalarLoad,  // (Input, offset) -> i64
  kTables,      // () -> the address of the kernel's constant data
  // The rest have effects. A space is one of llvm::AMDGPUAS.
  kLoad,     // (space, address, bytes, is coherent) -> a vector of i32
  kStore,    // (space, address, bytes, is coherent, words...)
  kAtomic,   // (space, address, llvm::AtomicRMWInst::BinOp, word) -> i32
  kSwapIf,   // (space, address, new word, expected word) -> i32
  kFence,    // (reaches other workgroups)
  kBarrier,  // ()
  kTrap,     // ()
};

// What a wave starts with. The work-item's three ids share a register.
enum class Input : uint8_t { kPacket, kArguments, kGroupX, kGroupY, kGroupZ, kWorkItem };

// The end of each atomic's mnemonic.
inline constexpr std::pair<llvm::AtomicRMWInst::BinOp, const char*> kAtomics[] = {
    {llvm::AtomicRMWInst::Add, "add_u32"},      {llvm::AtomicRMWInst::Sub, "sub_u32"},
    {llvm::AtomicRMWInst::And, "and_b32"},      {llvm::AtomicRMWInst::Or, "or_b32"},
    {llvm::AtomicRMWInst::Xor, "xor_b32"},      {llvm::AtomicRMWInst::Xchg, "swap_b32"},
    {llvm::AtomicRMWInst::Min, "min_i32"},      {llvm::AtomicRMWInst::Max, "max_i32"},
    {llvm::AtomicRMWInst::UMin, "min_u32"},     {llvm::AtomicRMWInst::UMax, "max_u32"},
    {llvm::AtomicRMWInst::UIncWrap, "inc_u32"}, {llvm::AtomicRMWInst::UDecWrap, "dec_u32"},
    {llvm::AtomicRMWInst::FAdd, "add_f32"}};

Value* CallPrimitive(Builder& b, Primitive primitive, Type* result,
                     llvm::ArrayRef<Value*> operands = {});
std::optional<Primitive> PrimitiveOf(const Value* value);

// The halves of an i64.
Value* Low(Builder& b, Value* wide);
Value* High(Builder& b, Value* wide);
Value* Pair(Builder& b, Value* low, Value* high);

// An address as something plus a constant.
std::pair<Value*, int64_t> SplitOffset(Value* address);
// The same for an access, with a constant that its instruction has room for.
std::pair<Value*, int64_t> FoldedAddress(const Instruction& access);
inline bool IsAccess(std::optional<Primitive> primitive) {
  return primitive >= Primitive::kLoad && primitive <= Primitive::kSwapIf;
}

}  // namespace wavejit::compiler

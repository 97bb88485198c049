#include "jit/x86/host_span.h"

#include "jit/x86/wave_state.h"
#include "lib/machine/memory_port.h"

namespace wavejit::jit::x86 {

llvm::Value* SiteAt(Builder& builder, WaveState& state, const Value& offset) {
  return builder.ir.CreatePtrAdd(state.Pointer(offsetof(Wave, port)),
                                 builder.Scalar(builder.Resize(offset, pcode::kU64)));
}

HostSpan SpanOfSite(Builder& builder, llvm::Value* site) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Type* i64 = ir.getInt64Ty();
  return {.site = site,
          .address = ir.CreateLoad(i64, builder.At(site, offsetof(Site, address))),
          .size = ir.CreateLoad(i64, builder.At(site, offsetof(Site, size))),
          .host = ir.CreateLoad(ir.getPtrTy(), builder.At(site, offsetof(Site, host))),
          .backed_size = ir.CreateLoad(i64, builder.At(site, offsetof(Site, backed_size)))};
}

HostSpan SpanOfLds(Builder& builder, WaveState& state) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Value* size = ir.CreateZExt(
      state.LoadFixed(ir.getInt32Ty(), state.Member(offsetof(Wave, lds_bytes))), ir.getInt64Ty());
  return {.size = size,
          .host = state.LoadFixed(ir.getPtrTy(), state.Member(offsetof(Wave, lds))),
          .backed_size = size};
}

void FetchRows(Builder& builder, llvm::Value* site, llvm::Value* first_lane, llvm::Value* lead,
               unsigned bytes) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Type* i64 = ir.getInt64Ty();
  llvm::Value* cursor = builder.At(site, offsetof(Site, fetched));
  llvm::Value* here = ir.CreatePtrToInt(first_lane, i64);
  llvm::Value* ahead = ir.CreateSub(ir.CreateLoad(i64, cursor), here);
  // A cursor that is behind, or far off, was following another stream.
  ahead = ir.CreateSelect(ir.CreateICmpULT(ahead, ir.CreateShl(lead, 2)), ahead, lead);
  llvm::Value* next = ir.CreateAdd(here, ahead);
  Prefetch(ir, ir.CreateIntToPtr(next, ir.getPtrTy()), 0, bytes);
  llvm::Value* step = ir.CreateSelect(ir.CreateICmpULT(ahead, ir.CreateShl(lead, 1)),
                                      ir.getInt64(bytes), ir.getInt64(0));
  ir.CreateStore(ir.CreateAdd(next, step), cursor);
}

}  // namespace wavejit::jit::x86

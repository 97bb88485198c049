#include "jit/lower/host_span.h"

#include "jit/lower/wave_state.h"

namespace wavejit::jit {

llvm::Value* SiteAt(Builder& builder, WaveState& state, const Value& index) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Value* offset = builder.Scalar(builder.Apply(Op::kMultiply, index, sizeof(Site)));
  return ir.CreatePtrAdd(state.LoadFixed(ir.getPtrTy(), state.Member(offsetof(Wave, port))),
                         ir.CreateZExt(offset, ir.getInt64Ty()));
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

}  // namespace wavejit::jit

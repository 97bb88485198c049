#pragma once

#include "jit/x86/builder.h"

namespace wavejit::jit::x86 {

class WaveState;

// The memory in which an access is tried first: its site's mapping, or LDS.
struct HostSpan {
  llvm::Value* site;  // Null for LDS, and so is `address`.
  llvm::Value* address;
  llvm::Value* size;  // An i64 below 2^63.
  llvm::Value* host;
  llvm::Value* backed_size;  // For a load that may touch bytes which the kernel does not name.

  bool is_lds() const { return site == nullptr; }
  // How many offsets have `bytes` bytes after them, which is an i64 and not 0. If this is made
  // before a loop, a trip tests its bounds with one unsigned comparison.
  llvm::Value* CountStarts(llvm::IRBuilder<>& ir, llvm::Value* bytes) const {
    return ir.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, size,
                                    ir.CreateSub(bytes, ir.getInt64(1)));
  }
};

// `offset` is in bytes, into MemoryPort::sites.
llvm::Value* SiteAt(Builder& builder, WaveState& state, const Value& offset);
HostSpan SpanOfSite(Builder& builder, llvm::Value* site);
HostSpan SpanOfLds(Builder& builder, WaveState& state);

// A wave is too short for the host to overlap its misses with the next one's, and a tile has more
// rows than the host's prefetcher follows. The next workgroups mostly go on along each row.
inline constexpr int kPrefetchDistance = 2048;

// Fetches the cache lines of `bytes` bytes, `distance` from `start`. They need not be mapped.
// They go to the second-level cache, which has room for more misses at once than the first.
inline void Prefetch(llvm::IRBuilder<>& ir, llvm::Value* start, int distance, unsigned bytes) {
  for (int64_t line = 0; line < bytes; line += 64) {
    ir.CreateIntrinsic(llvm::Intrinsic::prefetch, {ir.getPtrTy()},
                       {ir.CreatePtrAdd(start, ir.getInt64(distance + line)), ir.getInt32(0),
                        ir.getInt32(2), ir.getInt32(1)});
  }
}

// When each lane walks a row of its own, the waves together read a stream, but in an order that the
// host's prefetcher cannot follow. So the site keeps a cursor, which moves by `bytes` and stays
// about `lead` ahead of lane 0.
void FetchRows(Builder& builder, llvm::Value* site, llvm::Value* first_lane, llvm::Value* lead,
               unsigned bytes);

}  // namespace wavejit::jit::x86

#include "runtime/check/arena.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <new>

namespace wavejit::check {
namespace {

// Without a lock, which a fork could leave held.
std::array<std::atomic<void*>, 32> spares;

// Swaps a block for a free place, or null for a block. If it cannot, it gives back what it got.
void* SwapWithSpare(void* block) {
  for (std::atomic<void*>& spare : spares) {
    void* held = spare;
    if ((held == nullptr) != (block == nullptr) && spare.compare_exchange_strong(held, block))
      return held;
  }
  return block;
}

}  // namespace

Arena::~Arena() {
  for (void* block : blocks_) operator delete(SwapWithSpare(block), std::align_val_t(kBlockBytes));
}

void Arena::AddBlock() {
  void* block = SwapWithSpare(nullptr);
  if (block == nullptr) {
    block = operator new(kBlockBytes, std::align_val_t(kBlockBytes));
    madvise(block, kBlockBytes, MADV_HUGEPAGE);
  }
  free_ = {static_cast<uint8_t*>(blocks_.emplace_back(block)), kBlockBytes};
}

}  // namespace wavejit::check

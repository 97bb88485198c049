#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace wavejit::check {

// Memory that lasts for one launch. Fresh pages would take a third of a streaming kernel's time, so
// it comes in huge ones, and some are kept for the next launch.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  ~Arena();

  // Not initialised. It takes at most some tens of KiB.
  template <typename T>
  T* Allocate(size_t count = 1) {
    const size_t bytes = (count * sizeof(T) + 15) & ~size_t{15};
    if (free_.size() < bytes) AddBlock();
    return reinterpret_cast<T*>(std::exchange(free_, free_.subspan(bytes)).data());
  }
  size_t bytes() const { return blocks_.size() * kBlockBytes; }

 private:
  static constexpr size_t kBlockBytes = size_t{2} << 20;

  void AddBlock();

  std::vector<void*> blocks_;
  std::span<uint8_t> free_;
};

}  // namespace wavejit::check

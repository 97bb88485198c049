#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/machine/address_space.h"
#include "runtime/device/kfd_abi.h"
#include "runtime/device/model.h"

namespace wavejit::device {

// Unwinds a packet that names memory which the GPU cannot reach.
struct BadAddress : std::runtime_error {
  BadAddress(const std::string& what, uint64_t at) : runtime_error(what), address(at) {}
  uint64_t address;
};

// The memory of a process's GPUs, which share one address space. All but user pointers lie in one
// sparse file, which the program maps as it would /dev/kfd and the render nodes. Thread-safe. The
// functions for ioctls give an errno, or 0.
class DeviceMemory {
 public:
  static constexpr uint64_t kDoorbellBytes = 0x2000;  // For each GPU.

  static absl::StatusOr<std::unique_ptr<DeviceMemory>> Create(const Model& model, unsigned gpus);

  // A new descriptor for the file, or -1.
  int Open(int flags) const;
  bool IsOurs(int descriptor) const;

  int Allocate(kfd::AllocMemory& request, unsigned gpu);
  int Free(uint64_t handle);
  int SetMapped(uint64_t handle, unsigned gpu, bool mapped);
  uint64_t Available(unsigned gpu) const;
  // Empty if there is no such handle.
  std::span<uint8_t> BytesOf(uint64_t handle) const;

  static uint64_t DoorbellOffset(unsigned gpu) { return (gpu + 1) * kDoorbellBytes; }
  uint8_t* AtOffset(uint64_t offset) const { return view_ + offset; }

  const AddressSpace& space() const { return space_; }
  // The rest throw BadAddress. This gives what lies in one mapping, up to `bytes`.
  std::span<uint8_t> Piece(uint64_t address, uint64_t bytes, bool writes) const;
  template <typename T>
  T* At(uint64_t address, uint64_t count = 1) const {
    return reinterpret_cast<T*>(Whole(address, count * sizeof(T), alignof(T), !std::is_const_v<T>));
  }
  void Copy(uint64_t to, uint64_t from, uint64_t bytes) const;

 private:
  struct Allocation {
    Mapping mapping;
    uint32_t flags;
    unsigned gpu;
    uint32_t mapped_on = 0;  // A bit for each GPU.
  };

  DeviceMemory(const Model& model, unsigned gpus) : model_(model), vram_used_(gpus) {}
  uint8_t* Whole(uint64_t address, uint64_t bytes, size_t alignment, bool writes) const;
  uint64_t Room(unsigned gpu, bool is_vram) const;
  int Place(Allocation& allocation);
  void Release(const Allocation& allocation);

  const Model& model_;
  int file_ = -1;
  struct stat identity_ = {};
  uint8_t* view_ = nullptr;
  uint64_t file_limit_ = 0;  // From `ulimit -f`, if that made the file smaller.
  AddressSpace space_;

  mutable std::mutex mutex_;
  std::map<uint64_t, Allocation> allocations_;
  std::map<uint64_t, uint64_t> holes_;  // The size of each unused range of the file, by offset.
  uint64_t last_handle_ = 0;
  uint64_t host_left_ = 0;
  std::vector<uint64_t> vram_used_;
};

}  // namespace wavejit::device

#pragma once

#include <map>
#include <mutex>
#include <span>

#include "runtime/device/device.h"
#include "runtime/device/kfd/abi.h"

namespace wavejit::device {

// Shared virtual memory, after Linux's kfd_svm.c: attributes of the host's pages, which say which
// GPUs reach them. Nothing migrates, since all memory is the host's. Thread-safe.
class Svm {
 public:
  explicit Svm(Device& device) : device_(device) {}

  // Gives an errno, or 0.
  int Ioctl(kfd_ioctl_svm_args& request, size_t bytes);
  // For a range that the program unmaps.
  void Forget(uint64_t address, uint64_t size);

 private:
  struct Attributes {
    uint32_t preferred = KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    uint32_t prefetched = KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    uint32_t flags = KFD_IOCTL_SVM_FLAG_HOST_ACCESS | KFD_IOCTL_SVM_FLAG_COHERENT;
    uint32_t granularity = 9;
    uint32_t accessible = 0;  // These two have a bit for each GPU.
    uint32_t in_place = 0;

    bool operator==(const Attributes&) const = default;
  };
  using Ranges = std::map<uint64_t, Attributes>;  // Each lasts until the next.

  bool IsValid(const kfd_ioctl_svm_attribute& attribute, bool sets) const;
  static void Apply(const kfd_ioctl_svm_attribute& attribute, Attributes& to);
  int Set(uint64_t start, uint64_t end, std::span<const kfd_ioctl_svm_attribute> attributes);
  void Get(uint64_t start, uint64_t end, kfd_ioctl_svm_attribute& attribute) const;
  Ranges::iterator SplitAt(uint64_t address);
  void Join(uint64_t start, uint64_t end);

  Device& device_;
  std::mutex mutex_;
  Ranges ranges_ = {{0, Attributes()}};
};

}  // namespace wavejit::device

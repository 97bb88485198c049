#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/api/buffer.h"
#include "lib/api/module.h"
#include "lib/exec/kernel_launch.h"

namespace wavejit {

// A launch whose arguments are checked and in GPU memory, where they stay while it lives.
class StagedLaunch {
 public:
  explicit StagedLaunch(const wavejit_kernel& kernel)
      : kernel_(kernel), range_(kernel.module->device) {}

  absl::Status Stage(const wavejit_launch_options& options, const wavejit_argument* arguments,
                     size_t argument_count);

  LoadedModule& module() const { return *kernel_.module; }
  const Dispatch& dispatch() const { return prepared_.dispatch; }
  // The fault as an error that names the argument.
  absl::Status ErrorOf(Fault fault) const;
  // As in "at offset 4 of argument 1 (64 bytes)".
  std::string Describe(uint64_t address) const;
  std::string SourceOf(uint64_t pc) const;

 private:
  struct Bound {
    MappedBuffer::Shared buffer;
    uint64_t word = 0;  // An address, or the size of __local memory.
  };

  absl::StatusOr<ArgumentBytes> Bind(const wavejit_argument& argument, Bound& bound) const;
  absl::Status CheckKind(size_t index, const wavejit_argument& argument) const;
  std::string ArgumentName(size_t index) const;

  wavejit_kernel kernel_;
  std::vector<Bound> bound_;
  PreparedLaunch prepared_;  // Before `range_`, which unmaps it.
  AddressRange range_;
};

}  // namespace wavejit

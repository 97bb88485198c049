#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/api/arrays.h"
#include "runtime/api/module.h"
#include "runtime/exec/kernel_launch.h"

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
  const PrintBuffers& print_buffers() const { return print_buffers_; }
  // It refers to this object.
  Runnable ToRun() const;
  // Of an argument that is memory.
  uint64_t AddressOf(size_t index) const { return bound_[index].word; }
  // The fault as an error that names the argument.
  absl::Status ErrorOf(Fault fault) const;
  // As in "at offset 4 of argument 1 (64 bytes)".
  std::string Describe(uint64_t address) const;
  std::string SourceOf(uint64_t pc) const;

 private:
  struct Bound {
    MappedBuffer::Shared given;  // It may own the memory, even if another buffer maps the array.
    std::optional<Array> array;
    uint64_t word = 0;  // The size of __local memory, or an offset that becomes an address.
  };

  absl::StatusOr<ArgumentBytes> Bind(const wavejit_argument& argument, Bound& bound) const;
  absl::Status CheckKind(size_t index, const wavejit_argument& argument) const;
  absl::Status BindMore(const wavejit_launch_options& options);
  absl::Status PlaceArguments();
  absl::Status OfferPrinting(LaunchShape& shape);
  std::string ArgumentName(size_t index) const;
  // The argument whose array holds the address, or that it most likely strayed from.
  std::optional<size_t> ArgumentNear(uint64_t address) const;

  wavejit_kernel kernel_;
  std::vector<Bound> bound_;  // The arguments, and then the launch's other memory.
  size_t argument_count_ = 0;
  std::vector<std::string> names_;  // The caller's, if it gave any.
  bool at_host_addresses_ = false;
  std::vector<MappedBuffer::Shared> services_;
  PrintBuffers print_buffers_;
  PreparedLaunch prepared_;  // Before `range_`, which unmaps it.
  AddressRange range_;
};

}  // namespace wavejit

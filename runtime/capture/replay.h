#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jit/engine/program.h"
#include "lib/loader/code_object.h"
#include "runtime/capture/launch_file.h"

namespace wavejit::capture {

// A captured launch, with its memory at the addresses that it had. Mappings have their whole size,
// so that bounds and speed are the original's, but pages that were not saved are zeros.
class Replay {
 public:
  static absl::StatusOr<std::unique_ptr<Replay>> Open(const std::string& path);

  const Description& description() const { return file_.description(); }
  const Dispatch& dispatch() const { return dispatch_; }
  const Program& program() const { return program_; }
  AddressSpace& memory() { return memory_; }
  std::string SourceOf(uint64_t pc) const;
  std::string SourceFolderOf(uint64_t pc);
  // The code object, read at the first call, and its address. Null unless it had DWARF.
  const CodeObject* debug_code();
  uint64_t code_base() const {
    return description().debug_file ? description().debug_file->base : 0;
  }

  // Gives the saved pages their first content again.
  absl::Status Restore();
  // The bytes, if all were saved.
  absl::StatusOr<std::span<uint8_t>> Saved(Range range) const;
  // The pages that the original wrote, and that now hold something else.
  std::vector<uint64_t> DifferingPages() const;

 private:
  Replay(LaunchFile file, const Target& target)
      : file_(std::move(file)), program_(target, memory_) {}
  absl::Status Map(const Description::Region& region);
  uint8_t* HostOf(uint64_t address) const;

  struct Unmapper {
    void operator()(uint8_t* host) const;
    size_t size;
  };

  LaunchFile file_;
  Dispatch dispatch_;
  std::optional<absl::StatusOr<CodeObject>> debug_code_;
  std::vector<std::unique_ptr<uint8_t, Unmapper>> regions_;
  AddressSpace memory_;
  Program program_;
};

}  // namespace wavejit::capture

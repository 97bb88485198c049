#pragma once

#include <cstdint>
#include <string>

#include "lib/loader/code_object.h"
#include "runtime/capture/watched_memory.h"
#include "runtime/exec/executor.h"
#include "runtime/exec/kernel_launch.h"

namespace wavejit::capture {

// A launch that is about to run, on memory that is mapped in whole pages.
struct Subject {
  const Target& target;
  const AddressSpace& memory;
  WatchedCode& fetches;  // Its Program has read through this from the start.
  const Submission& submission;
  const Dispatch& dispatch;
  const std::string& name;
  const CodeObject* code;  // Null if it is not known, and then `name` is an address.
  uint64_t code_base;
  bool allows_copies;
  uint64_t max_instructions;
};

// It is harmless in a path, and the same for a kernel in any process and at any address. Kernels
// of one name and different code get different ones.
std::string FileNameFor(const Subject& subject);

class Recorder {
 public:
  explicit Recorder(const Subject& subject) : subject_(subject), memory_(subject.memory) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { subject_.fetches.Stop(); }

  // Run the launch on this, once.
  Executor& executor() { return executor_; }
  absl::Status Save(const LaunchResult& result, const std::string& path);

 private:
  absl::StatusOr<Description> Describe(const LaunchResult& result);
  void SaveCode(Description& launch);

  Subject subject_;
  WatchedMemory memory_;
  Executor executor_{memory_};
};

// Makes a folder and checks that it can be written. Gives its absolute path.
absl::StatusOr<std::string> PrepareFolder(const std::string& folder);

}  // namespace wavejit::capture

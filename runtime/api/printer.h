#pragma once

#include <span>
#include <string>

#include "runtime/exec/executor.h"
#include "runtime/print/hostcall.h"
#include "wavejit/wavejit.h"

namespace wavejit {

// Where a launch's kernel puts its text. Each part may be absent.
struct PrintBuffers {
  uint64_t hostcalls = 0;
  Mapping records;
  std::span<const std::string> formats;
};

// Takes a kernel's text to the caller's `print`, or else to standard output.
class Printer {
 public:
  Printer(const AddressSpace& memory, const PrintBuffers& buffers,
          const wavejit_launch_options& options)
      : memory_(memory),
        buffers_(buffers),
        print_(options.print),
        context_(options.print_context) {}

  // Has the launch's waves answered, and their text passed on as it runs: now and then, or at once.
  void Serve(LaunchOptions& options, bool is_prompt = false);
  absl::Status Answer();
  // After the last wave has stopped. A failed assertion's message becomes its fault's cause.
  absl::Status Finish(Fault* fault);

 private:
  void Flush();

  const AddressSpace& memory_;
  const PrintBuffers buffers_;
  void (*print_)(void*, const char*);
  void* context_;
  print::Hostcalls hostcalls_;
  print::Transcript transcript_;
};

}  // namespace wavejit

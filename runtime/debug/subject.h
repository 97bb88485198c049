#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/loader/code_object.h"
#include "runtime/check/findings.h"
#include "runtime/exec/executor.h"

namespace wavejit::debug {

// The launch that is debugged, as its owner describes it.
struct Subject {
  struct Argument {
    std::string name;
    std::string element;  // As in KernelArgument.
    bool is_buffer = false;
    std::string bytes;  // Empty if they are not known.
  };
  struct Ending {
    std::optional<Fault> fault;
    std::string message;  // The fault's.
  };

  Translator& translator() const { return program.translator(dispatch.state.Declared()); }
  int64_t OffsetOf(uint64_t pc) const { return static_cast<int64_t>(pc - dispatch.entry); }

  const Program& program;
  const Dispatch& dispatch;
  const AddressSpace& memory;
  check::Wording wording;
  const CodeObject* code = nullptr;
  uint64_t code_base = 0;
  std::map<uint64_t, std::string> lines;  // For when there is no `code`. Each holds up to the next.
  std::vector<Argument> arguments;
  // Null without checks. It is false for a finding that is suppressed.
  std::function<bool(const check::Finding&)> is_news;
  // Runs the launch once, on the calling thread.
  std::function<absl::StatusOr<Ending>(Executor&, check::Listener&)> launch;
  std::function<void()> cancel;
};

// A command that cannot be carried out.
absl::Status Refusal(const auto&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

}  // namespace wavejit::debug

// A subcommand is one file that defines one of the functions at the end of this header.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tools/wavejit/options.h"

namespace wavejit::cli {

enum ExitStatus : uint8_t { kDone = 0, kFaulted = 1, kBadInput = 2, kFound = 3 };

// What Execute gives when a check has found something.
inline absl::Status Finding(const std::string& message) { return absl::DataLossError(message); }
inline bool IsFinding(const absl::Status& status) { return absl::IsDataLoss(status); }

class Command {
 public:
  struct Usage {
    std::string name;
    std::string summary;
    std::vector<Option> options;
    std::string notes;                         // Ends the command's --help.
    std::vector<std::string>* rest = nullptr;  // If set, it takes the words after --, as they are.
  };

  virtual ~Command() = default;

  // The options store their values in this object.
  virtual Usage Declare() = 0;
  // An error is bad input. The library's errors pass through as wavejit::Error.
  virtual absl::Status Execute() = 0;
  // Gives the exit status, after Execute has succeeded.
  virtual int Finish() { return kDone; }
};

std::unique_ptr<Command> NewRunCommand();
std::unique_ptr<Command> NewDebugCommand();
std::unique_ptr<Command> NewCompareCommand();
std::unique_ptr<Command> NewExecCommand();
std::unique_ptr<Command> NewInfoCommand();
std::unique_ptr<Command> NewDisasmCommand();
std::unique_ptr<Command> NewExtractCommand();
std::unique_ptr<Command> NewDoctorCommand();
std::unique_ptr<Command> NewIsaCommand();
std::unique_ptr<Command> NewCompileCommand();
std::unique_ptr<Command> NewCacheCommand();
std::unique_ptr<Command> NewBenchCommand();
std::unique_ptr<Command> NewLockstepCommand();

}  // namespace wavejit::cli

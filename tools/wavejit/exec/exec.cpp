#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <iostream>

#include "tools/wavejit/command.h"
#include "tools/wavejit/exec/child.h"
#include "tools/wavejit/exec/folder.h"
#include "tools/wavejit/exec/summary.h"
#include "tools/wavejit/output_files.h"
#include "wavejit/driver.h"

namespace wavejit::cli {
namespace {

constexpr uint32_t kMaxGpus = 16;

constexpr const char* kNotes = R"(Examples:
  wavejit exec --target gfx1100 -- ./hip_program
  wavejit exec --target gfx942 --gpus 2 --json kernels.json -- pytest
  wavejit exec --target gfx1100 --summary --capture launches --kernel gemm -- ./hip_program

Exit status: the command's. It is 1 if a kernel faulted and the command gave no error status of its
own, or if a kernel passed --max-instructions; 2 for bad usage, or if only a capture failed; 3 if a
check found something.)";

// Past `ulimit -f`, a write then fails with an error.
class FileSizeSignalIgnored {
 public:
  FileSizeSignalIgnored() : before_(std::signal(SIGXFSZ, SIG_IGN)) {}
  FileSizeSignalIgnored(const FileSizeSignalIgnored&) = delete;
  ~FileSizeSignalIgnored() { std::signal(SIGXFSZ, before_); }

 private:
  sighandler_t before_;
};

class ExecCommand : public Command {
 public:
  Usage Declare() override {
    return {
        "exec", "Run the command after -- with a fake GPU",
        checks_.After(
            {{"--target", "T", "The GPU, such as gfx1100", StoreText(target_), Occurs::kOnce},
             {"--gpus", "N", "How many. Default: 1", StoreNumber(options_.gpus, 1, kMaxGpus)},
             {"--threads", "N", "Host threads for each dispatch. Default: one for each core",
              StoreNumber(options_.threads, 1, kMaxThreads)},
             {"--tier", "1|2|auto", "How code is compiled. Default: auto",
              StoreTier(options_.tier)},
             MatrixOption(matrix_),
             {"--json", "PATH", "Sum up the kernels that ran", StoreText(json_path_)},
             {"--summary", "", "Print a table of the kernels by time", StoreFlag(prints_table_)},
             {"--capture", "FOLDER", "Save each kernel's first launch there, for 'wavejit run'",
              StoreText(capture_folder_)},
             {"--kernel", "TEXT", "Capture only kernels with this in their name",
              StoreText(capture_kernel_)},
             {"--max-instructions", "N", "Stop a dispatch after N wave instructions",
              StoreNumber(options_.max_instructions, 1)}}),
        kNotes, &command_};
  }

  absl::Status Execute() override {
    if (command_.empty()) return BadInput("a command is required, after --");
    if (capture_folder_.empty() && !capture_kernel_.empty())
      return BadInput("--kernel needs --capture");
    OutputFiles outputs;
    if (!json_path_.empty()) WAVEJIT_RETURN_IF_ERROR(Within("--json", outputs.Plan(json_path_)));
    WAVEJIT_ASSIGN_OR_RETURN(const Checker* checker, checks_.Start(outputs));
    if (checker != nullptr) options_.checker = checker->get();
    WAVEJIT_ASSIGN_OR_RETURN(const std::unique_ptr<ExecFolder> folder, ExecFolder::Create());
    WAVEJIT_RETURN_IF_ERROR(Prepare(*folder));
    WAVEJIT_ASSIGN_OR_RETURN(status_, RunChild(command_));

    const ExecSummary summary = ExecSummary::Read(folder->path(), checker);
    checks_.PrintFindings();
    if (prints_table_) std::cerr << summary.Table();
    if (summary.processes == 0) {
      std::cerr << "wavejit: warning: '" << command_[0]
                << "' never opened the GPU; 'wavejit doctor' checks the set-up\n";
    } else if (!capture_folder_.empty() && summary.captures + summary.failed_captures == 0) {
      std::cerr << "wavejit: warning: nothing was captured, since no kernel"
                << (capture_kernel_.empty() ? "" : " with '" + capture_kernel_ + "' in its name")
                << " ran to its end\n";
    }
    const bool has_own_error = WIFEXITED(status_) && WEXITSTATUS(status_) != 0;
    if (summary.passed_limit || (!summary.faults.empty() && !has_own_error)) {
      status_ = W_EXITCODE(kFaulted, 0);
    }
    if (summary.failed_captures != 0 && status_ == 0) status_ = W_EXITCODE(kBadInput, 0);
    std::vector<OutputFiles::Content> contents;
    if (!json_path_.empty())
      contents.push_back({json_path_, summary.Json(target_, options_.gpus, checks_)});
    checks_.AddProfile(contents);
    const FileSizeSignalIgnored ignored;
    WAVEJIT_RETURN_IF_ERROR(OutputFiles::Write(contents));
    return summary.faults.empty() ? checks_.Verdict() : absl::OkStatus();
  }

  int Finish() override {
    if (WIFEXITED(status_)) return WEXITSTATUS(status_);
    const int signal = WTERMSIG(status_);
    const rlimit no_core = {};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(signal, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    std::raise(signal);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    return 128 + signal;
  }

 private:
  absl::Status Prepare(const ExecFolder& folder) {
    const FileSizeSignalIgnored ignored;
    options_.target = target_.c_str();
    options_.matrix = matrix_;
    options_.summarizes = prints_table_ || !json_path_.empty() ? 1 : 0;
    options_.capture_folder = detail::OrNull(capture_folder_);
    options_.capture_kernel = detail::OrNull(capture_kernel_);
    if (wavejit_driver_prepare(folder.path().c_str(), &options_) == WAVEJIT_OK) {
      return folder.Export();
    }
    rlimit limit = {};
    getrlimit(RLIMIT_FSIZE, &limit);
    return BadInput(wavejit_last_error(), limit.rlim_cur < 4096 ? "; `ulimit -f` is too low" : "");
  }

  CheckFlags checks_;
  std::string target_;
  wavejit_matrix matrix_ = WAVEJIT_MATRIX_EXACT;
  wavejit_driver_options options_ = {.struct_size = sizeof options_, .gpus = 1};
  std::string json_path_;
  bool prints_table_ = false;
  std::string capture_folder_;
  std::string capture_kernel_;
  std::vector<std::string> command_;
  int status_ = 0;
};

}  // namespace

std::unique_ptr<Command> NewExecCommand() { return std::make_unique<ExecCommand>(); }

}  // namespace wavejit::cli

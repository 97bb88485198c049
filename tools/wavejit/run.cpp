#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "tools/wavejit/argument.h"
#include "tools/wavejit/code_flags.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/interrupt.h"
#include "tools/wavejit/output_files.h"
#include "tools/wavejit/parameters.h"
#include "tools/wavejit/progress_bar.h"
#include "tools/wavejit/report.h"

namespace wavejit::cli {
namespace {

constexpr uint32_t kMaxRepeats = 10'000'000;

constexpr const char* kRunNotes = R"(

Example:
  wavejit run saxpy.cl --groups 4 --block 256 \
      --arg f32:2 --arg in:x.npy --arg inout:y.npy:result.npy --arg u32:1000

Exit status: 0 done, 1 the kernel faulted or passed --max-instructions, 2 bad usage or input,
3 a check found something. After a failure, no output file has changed.)";

class RunCommand : public Command {
 public:
  Usage Declare() override {
    return {
        "run", "Run one kernel on files and scalars",
        code_.Around(checks_.After({
            {"--groups", "X[,Y,Z]", "Workgroups in the grid",
             StoreExtent(launch_.groups, launch_.dimensions), Occurs::kOnce},
            {"--block", "X[,Y,Z]", "Work-items in each workgroup",
             StoreExtent(launch_.block, launch_.dimensions), Occurs::kOnce},
            {"--lds", "BYTES", "Dynamic LDS for each workgroup", StoreNumber(launch_.lds_bytes, 0)},
            {"--arg", "SPEC", "One for each kernel argument, in order; see below",
             StoreEach(specs_), Occurs::kAnyNumber},
            {"--threads", "N", "Host threads. Default: one for each core",
             StoreNumber(launch_.threads, 1, kMaxThreads)},
            {"--tier", "1|2|auto", "How code is compiled. Default: auto", StoreTier(launch_.tier)},
            {"--repeat", "N", "Run N times, restoring memory before each run",
             StoreNumber(repeat_, 1, kMaxRepeats)},
            {"--json", "PATH", "Write counts and times; - is standard output",
             StoreText(json_path_)},
            {"--max-instructions", "N", "Stop a run after N wave instructions",
             StoreNumber(launch_.max_instructions, 1)},
        })),
        absl::StrCat("SPEC is one of:\n", ArgumentForms(), kRunNotes)};
  }

  absl::Status Execute() override {
    const Code code = code_.Load();
    const Device device(code.info().target);
    const Module module(device, code);
    const Kernel kernel(module, code_.kernel);
    const std::string name = kernel.info().name;
    if (*kernel.info().obstacle != '\0') {
      return BadInput("cannot launch kernel ", name, ": ", kernel.info().obstacle);
    }
    WAVEJIT_RETURN_IF_ERROR(Within("kernel " + name, Prepare(device, kernel.info())));

    const CancelOnSignal cancel_on_signal(control_);
    {
      const absl::Cleanup also_after_a_fault = [&] { checks_.PrintFindings(); };
      WAVEJIT_RETURN_IF_ERROR(RunRepeats(module, kernel));
    }
    const Report report = {code.info().target, name, wave_instructions_, std::move(run_seconds_),
                           module.statistics()};
    WAVEJIT_RETURN_IF_ERROR(Within("kernel " + name, Save(report)));
    if (isatty(STDERR_FILENO) != 0) std::cerr << report.Summary() << '\n';
    return checks_.Verdict();
  }

 private:
  // Reads the inputs, and checks the outputs' paths so that a long run is not lost to a typo.
  absl::Status Prepare(const Device& device, const wavejit_kernel_info& kernel) {
    OutputFiles outputs;
    for (const std::string& spec : specs_) {
      const size_t index = arguments_.size();
      const std::string place = absl::StrCat("argument ", index, " (--arg ", spec, ")");
      absl::StatusOr<Argument> argument = Argument::Load(device, spec);
      if (!argument.ok()) return Within(place, argument.status());
      if (const auto& path = argument->output_path()) {
        WAVEJIT_RETURN_IF_ERROR(Within(place, outputs.Plan(*path)));
      }
      if (specs_.size() == kernel.parameter_count) {
        if (const auto warning = DtypeWarning(*kernel.parameters[index], argument->input_dtype())) {
          std::cerr << "wavejit: warning: kernel " << kernel.name << ": " << place << ": "
                    << *warning << '\n';
        }
      }
      if (repeat_ > 1) argument->Remember();
      arguments_.push_back(*std::move(argument));
    }
    if (!json_path_.empty()) WAVEJIT_RETURN_IF_ERROR(Within("--json", outputs.Plan(json_path_)));
    WAVEJIT_ASSIGN_OR_RETURN(launch_.checker, checks_.Start(outputs));
    return absl::OkStatus();
  }

  absl::Status RunRepeats(const Module& module, const Kernel& kernel) {
    std::vector<wavejit_argument> arguments(arguments_.size());
    std::ranges::transform(arguments_, arguments.begin(), &Argument::ForLaunch);
    launch_.control = &control_;
    launch_.private_memory = true;
    ProgressBar progress(kernel.info().name, control_, repeat_);
    for (uint32_t run = 0; run < repeat_; ++run) {
      if (run > 0) {
        std::ranges::for_each(arguments_, &Argument::Restore);
        module.Reset();
      }
      progress.StartRun(run);
      try {
        const wavejit_launch_result result = kernel.Launch(launch_, arguments);
        wave_instructions_ = result.wave_instructions;
        run_seconds_.push_back(result.run_seconds);
      } catch (const Error& error) {
        const bool is_about_arguments =
            error.status() == WAVEJIT_ERROR_INPUT && absl::StrContains(error.what(), "argument");
        if (!is_about_arguments || kernel.info().parameter_count == 0) throw;
        return BadInput(error.what(), "\n  Its arguments are:", DescribeParameters(kernel.info()));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Save(const Report& report) const {
    std::vector<OutputFiles::Content> contents;
    for (const Argument& argument : arguments_) {
      if (auto content = argument.Output()) contents.push_back(*std::move(content));
    }
    if (!json_path_.empty()) contents.push_back({json_path_, report.Json(checks_)});
    checks_.AddProfile(contents);
    return OutputFiles::Write(contents);
  }

  CodeFlags code_;
  CheckFlags checks_;
  LaunchOptions launch_;
  std::vector<std::string> specs_;
  uint32_t repeat_ = 1;
  std::string json_path_;

  Control control_;
  std::vector<Argument> arguments_;
  uint64_t wave_instructions_ = 0;
  std::vector<double> run_seconds_;
};

}  // namespace

std::unique_ptr<Command> NewRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace wavejit::cli

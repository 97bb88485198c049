#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/interrupt.h"
#include "tools/wavejit/progress_bar.h"
#include "tools/wavejit/run_setup.h"

namespace wavejit::cli {
namespace {

constexpr const char* kRunNotes = R"(

A .launch file from 'wavejit exec --capture' takes the place of the code, the grid and the arguments.
Any other FILE needs --groups and --block.

Examples:
  wavejit run saxpy.cl --groups 4 --block 256 \
      --arg f32:2 --arg in:x.npy --arg inout:y.npy:result.npy --arg u32:1000
  wavejit run saxpy-0123456789ab.launch --repeat 10 --save 2:f32:1000:result.npy

Exit status: 0 done, 1 the kernel faulted or passed --max-instructions, 2 bad usage or input,
3 a check found something. After a failure, no output file has changed.)";

class RunCommand : public Command {
 public:
  Usage Declare() override {
    return {"run", "Run one kernel on files and scalars, or replay a .launch file", setup_.With({}),
            absl::StrCat("SPEC is one of:\n", ArgumentForms(), kRunNotes)};
  }

  absl::Status Execute() override {
    WAVEJIT_RETURN_IF_ERROR(setup_.Load("run"));
    const CancelOnSignal cancel_on_signal(control_);
    if (setup_.kernel) WAVEJIT_RETURN_IF_ERROR(RunKernel(*setup_.kernel));
    std::optional<bool> matches_capture;
    if (setup_.replay) matches_capture = RunReplay(*setup_.replay);
    Report report = setup_.MakeReport(wave_instructions_, run_seconds_);
    report.matches_capture = matches_capture;
    WAVEJIT_RETURN_IF_ERROR(setup_.Write(report));
    if (isatty(STDERR_FILENO) != 0) std::cerr << report.Summary() << '\n';
    return setup_.checks.Verdict();
  }

 private:
  absl::Status RunKernel(LoadedKernel& loaded) {
    if (setup_.repeat > 1) std::ranges::for_each(loaded.arguments, &Argument::Remember);
    return loaded.WithArguments([&](const std::vector<wavejit_argument>& arguments) {
      Repeat(loaded.name(), [&] {
        if (!run_seconds_.empty()) {
          std::ranges::for_each(loaded.arguments, &Argument::Restore);
          loaded.module.Reset();
        }
        return loaded.kernel.Launch(setup_.launch.options, arguments);
      });
    });
  }

  // Gives whether the results are the original's.
  bool RunReplay(const Replay& replay) {
    std::string difference;
    Repeat(replay.info().kernel, [&] {
      const wavejit_launch_result result = replay.Run(setup_.launch.options);
      if (difference.empty()) difference = DescribeDifference(replay);
      return result;
    });
    if (!difference.empty()) std::cerr << "wavejit: warning: " << difference << '\n';
    return difference.empty();
  }

  void Repeat(const std::string& kernel, const std::function<wavejit_launch_result()>& launch) {
    const absl::Cleanup also_after_a_fault = [&] { setup_.checks.PrintFindings(); };
    setup_.launch.options.control = &control_;
    setup_.launch.options.print = [this](const char* text) {
      (setup_.outputs.uses_standard_output() ? std::cerr : std::cout) << text << std::flush;
    };
    ProgressBar progress(kernel, control_, setup_.repeat);
    for (uint32_t run = 0; run < setup_.repeat; ++run) {
      progress.StartRun(run);
      const wavejit_launch_result result = launch();
      wave_instructions_ = result.wave_instructions;
      run_seconds_.push_back(result.run_seconds);
    }
  }

  RunSetup setup_;
  Control control_;
  uint64_t wave_instructions_ = 0;
  std::vector<double> run_seconds_;
};

}  // namespace

std::unique_ptr<Command> NewRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace wavejit::cli

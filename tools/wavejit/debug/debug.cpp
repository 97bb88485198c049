#include "wavejit/debug.hpp"
#include "tools/wavejit/command.h"
#include "tools/wavejit/debug/front_end.h"
#include "tools/wavejit/run_setup.h"

namespace wavejit::cli {
namespace {

constexpr const char* kDebugNotes = R"(

Commands come from the terminal or a pipe, and 'help' lists them. The kernel runs in tier 1 on one
thread, whatever --tier, --threads and --repeat say. Output files are written when it ends.

Examples:
  wavejit debug saxpy.cl -O0 --groups 4 --block 256 --arg f32:2 --arg in:x.npy ...
  printf 'break saxpy.cl:3 group 2\nrun\nprint i\n' | wavejit debug saxpy-0123456789ab.launch

Exit status: 0 done, 2 bad usage or input, or an output file could not be written.)";

class DebugCommand : public Command, private Console {
 public:
  Usage Declare() override {
    return {
        "debug", "Run one kernel with breakpoints, forwards and backwards",
        setup_.With({{"--dap", "", "Speak the Debug Adapter Protocol on standard input and output",
                      StoreFlag(speaks_dap_)}}),
        absl::StrCat("SPEC is one of:\n", ArgumentForms(), kDebugNotes)};
  }

  absl::Status Execute() override {
    WAVEJIT_RETURN_IF_ERROR(setup_.Load("debug"));
    if (setup_.outputs.uses_standard_output())
      return BadInput("the debugger answers on standard output, so no file can go there");
    if (setup_.replay)
      debugger_ = std::make_unique<Debugger>(*setup_.replay, setup_.launch.options);
    if (setup_.kernel) {
      const LoadedKernel& loaded = *setup_.kernel;
      WAVEJIT_RETURN_IF_ERROR(
          loaded.WithArguments([&](const std::vector<wavejit_argument>& arguments) {
            debugger_ = std::make_unique<Debugger>(loaded.kernel, setup_.launch.options, arguments);
          }));
    }
    if (speaks_dap_) WAVEJIT_RETURN_IF_ERROR(ServeAdapter(*this));
    if (!speaks_dap_) ServeTerminal(*this);
    return written_;
  }

 private:
  absl::StatusOr<Reply> Execute(const std::string& command,
                                const std::function<bool()>& interrupts) override {
    Reply reply;
    try {
      const Answer answer = debugger_->Execute(command, interrupts);
      printed_ += answer->printed;
      reply = {answer->text,
               std::move(*llvm::cantFail(llvm::json::parse(answer->json)).getAsObject())};
    } catch (const Error& error) {
      return BadInput(error.what());
    }
    if (reply.data.getString("reason") != "end") return reply;
    written_ =
        setup_.Write(setup_.MakeReport(reply.data.getInteger("wave_instructions").value_or(0),
                                       {reply.data.getNumber("run_seconds").value_or(0)}));
    if (!written_.ok()) absl::StrAppend(&reply.text, "error: ", written_.message(), "\n");
    if (const absl::Status verdict = setup_.checks.Verdict(); !verdict.ok())
      absl::StrAppend(&reply.text, "The checks made ", verdict.message(), ".\n");
    return reply;
  }

  std::string TakePrinted() override { return std::exchange(printed_, ""); }

  RunSetup setup_;
  bool speaks_dap_ = false;
  std::unique_ptr<Debugger> debugger_;
  std::string printed_;
  absl::Status written_;
};

}  // namespace

std::unique_ptr<Command> NewDebugCommand() { return std::make_unique<DebugCommand>(); }

}  // namespace wavejit::cli

#include <CLI/CLI.hpp>
#include <array>
#include <iostream>
#include <map>
#include <memory>
#include <new>
#include <span>
#include <string>

#include "tools/wavejit/command.h"
#include "tools/wavejit/interrupt.h"
#include "wavejit/wavejit.hpp"

namespace wavejit::cli {
namespace {

constexpr size_t kHelpColumn = 30;

int Fail(const std::string& message, ExitStatus status) {
  std::cerr << "wavejit: " << message << '\n';
  return status;
}

std::string Version() {
  const wavejit_engine_info& engine = EngineInfo();
  return absl::StrCat("wavejit ", engine.version, " (commit ", engine.commit, ", LLVM ",
                      engine.llvm, ", host ", engine.host_cpu, ")");
}

void AddOption(CLI::App& parser, const Option& option) {
  const auto store = [option](const std::string& value) {
    const absl::Status status = option.store(value);
    if (!status.ok()) throw CLI::ValidationError(option.name, std::string(status.message()));
  };
  if (option.value.empty()) {
    parser.add_flag_callback(option.name, [store] { store(""); }, option.help);
    return;
  }
  const auto store_all = [store](const CLI::results_t& values) {
    std::ranges::for_each(values, store);
    return true;
  };
  CLI::Option* added = parser.add_option(option.name, store_all, option.help);
  added->type_name(option.value)->required(option.occurs == Occurs::kOnce);
  if (option.occurs == Occurs::kAnyNumber) added->take_all();
  if (option.value == "[PATH]") added->expected(0, 1)->default_str("-");
}

CLI::App* AddCommand(CLI::App& app, Command& command, std::span<char*> words) {
  const Command::Usage usage = command.Declare();
  CLI::App* parser = app.add_subcommand(usage.name, usage.summary);
  parser->footer(usage.notes);
  // Declaring every subcommand's options would take a tenth of a short run.
  if (std::ranges::find(words, std::string_view(usage.name)) == words.end()) return parser;
  for (const Option& option : usage.options) AddOption(*parser, option);
  return parser;
}

int Execute(Command& command) {
  try {
    const absl::Status status = command.Execute();
    if (IsFinding(status)) return Fail(std::string(status.message()), kFound);
    if (!status.ok()) return Fail(std::string(status.message()), kBadInput);
  } catch (const Error& error) {
    const bool is_input =
        error.status() == WAVEJIT_ERROR_INPUT || error.status() == WAVEJIT_ERROR_OUT_OF_MEMORY;
    return Fail(error.what(), is_input ? kBadInput : kFaulted);
  }
  return std::cout.flush() ? command.Finish() : Fail("cannot write to standard output", kBadInput);
}

int Main(int argc, char** argv) {
  CLI::App app("Runs AMD GPU machine code on this CPU.", "wavejit");
  app.get_formatter()->column_width(kHelpColumn);
  app.set_version_flag("--version", Version, "Print the version and exit");
  app.require_subcommand(0, 1);
  const std::array commands = {NewRunCommand(),     NewExecCommand(),  NewDebugCommand(),
                               NewCompareCommand(), NewInfoCommand(),  NewDisasmCommand(),
                               NewExtractCommand(), NewIsaCommand(),   NewDoctorCommand(),
                               NewCacheCommand(),   NewBenchCommand(), NewLockstepCommand(),
                               NewCompileCommand()};
  std::map<const CLI::App*, Command*> by_parser;
  for (const auto& command : commands)
    by_parser[AddCommand(app, *command, {argv, argv + argc})] = command.get();
  app.footer("'wavejit SUBCOMMAND --help' gives a subcommand's options and examples.");

  try {
    for (const auto& command : commands) {
      const Command::Usage usage = command->Declare();
      if (usage.rest == nullptr || argc < 2 || usage.name != argv[1]) continue;
      char** mark = std::find(argv, argv + argc, std::string_view("--"));
      if (mark != argv + argc) usage.rest->assign(mark + 1, argv + argc);
      argc = static_cast<int>(mark - argv);
    }
    app.parse(argc, argv);
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    const std::string name = chosen.empty() ? "" : chosen[0]->get_name() + " ";
    return Fail(absl::StrCat(error.what(), "\nSee 'wavejit ", name, "--help'."), kBadInput);
  }
  if (app.get_subcommands().empty()) {
    return Fail("a subcommand is required\n\n" + app.help(), kBadInput);
  }
  return Execute(*by_parser.at(app.get_subcommands()[0]));
}

}  // namespace
}  // namespace wavejit::cli

int main(int argc, char** argv) {
  namespace cli = wavejit::cli;
  try {
    const int status = cli::Main(argc, argv);
    if (status != cli::kDone) cli::EndByCaughtSignal();
    return status;
  } catch (const std::bad_alloc&) {
    return cli::Fail("out of memory", cli::kBadInput);
  } catch (const std::exception& exception) {
    return cli::Fail(exception.what(), cli::kBadInput);
  }
}

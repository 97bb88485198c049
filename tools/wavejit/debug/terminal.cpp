#include <editline/readline.h>
#include <unistd.h>

#include <atomic>
#include <clocale>
#include <csignal>
#include <iostream>
#include <memory>
#include <optional>

#include "tools/wavejit/debug/front_end.h"

namespace wavejit::cli {
namespace {

std::atomic<bool> pressed_control_c = false;

std::optional<std::string> ReadLine() {
  std::string line;
  return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
}

// An empty line stands for `usual`.
std::optional<std::string> EditLine(const std::string& usual) {
  pressed_control_c = false;
  const std::unique_ptr<char, decltype(&std::free)> line(readline("(wavejit) "), std::free);
  if (line == nullptr) {
    std::cout << "\n" << std::flush;
    return pressed_control_c ? std::optional("") : std::nullopt;
  }
  if (*line == '\0') return usual;
  add_history(line.get());
  return line.get();
}

}  // namespace

void ServeTerminal(Console& console) {
  const bool is_terminal = isatty(STDIN_FILENO) != 0;
  if (is_terminal) {
    std::setlocale(LC_CTYPE, "");  // NOLINT(concurrency-mt-unsafe)
    struct sigaction action = {};
    action.sa_handler = [](int /*signal*/) { pressed_control_c = true; };
    sigaction(SIGINT, &action, nullptr);
    std::cout << "'help' lists the commands.\n" << std::flush;
  }
  std::string last;
  while (const std::optional<std::string> line = is_terminal ? EditLine(last) : ReadLine()) {
    llvm::StringRef command = *line;
    command.consume_front("\xef\xbb\xbf");
    command = command.trim();
    if (command == "quit" || command == "q" || command == "exit") break;
    if (command.empty() || command.starts_with("#")) continue;
    pressed_control_c = false;
    const absl::StatusOr<Reply> reply =
        console.Execute(command.str(), [] { return pressed_control_c.load(); });
    std::cout << console.TakePrinted();
    if (!reply.ok()) std::cout << "error: " << reply.status().message() << '\n';
    if (!(std::cout << (reply.ok() ? reply->text : "") << std::flush)) break;
    last = reply.ok() && reply->data.getString("reason") == "step" ? command : "";
  }
}

}  // namespace wavejit::cli

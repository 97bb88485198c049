#include "tools/wavejit/debug/channel.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <iostream>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "tools/wavejit/errors.h"

namespace wavejit::cli {
namespace {

constexpr std::string_view kHeaderEnd = "\r\n\r\n";
constexpr size_t kMaxHeaderBytes = 4096;
constexpr size_t kMaxMessageBytes = 1 << 20;

}  // namespace

bool Channel::HasInput() const {
  pollfd input = {STDIN_FILENO, POLLIN};
  return !input_.empty() || poll(&input, 1, 0) > 0;
}

bool Channel::ReadMore() {
  std::array<char, 4096> bytes;
  const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count > 0) input_.append(bytes.data(), count);
  return count > 0;
}

absl::StatusOr<std::optional<llvm::json::Object>> Channel::Receive() {
  size_t end = 0;
  while ((end = input_.find(kHeaderEnd)) == std::string::npos) {
    if (input_.size() <= kMaxHeaderBytes && ReadMore()) continue;
    if (input_.empty()) return std::nullopt;
    return BadInput("--dap: the input has no header of the Debug Adapter Protocol");
  }
  size_t length = SIZE_MAX;
  for (llvm::StringRef field : llvm::split(llvm::StringRef(input_).take_front(end), "\r\n")) {
    if (field.consume_front_insensitive("Content-Length:") && field.trim().getAsInteger(10, length))
      length = SIZE_MAX;
  }
  if (length > kMaxMessageBytes)
    return BadInput("--dap: a message needs a Content-Length of at most ", kMaxMessageBytes);
  input_.erase(0, end + kHeaderEnd.size());
  while (input_.size() < length) {
    if (!ReadMore()) return BadInput("--dap: the input ends inside a message");
  }
  std::optional<llvm::json::Value> message =
      llvm::expectedToOptional(llvm::json::parse(input_.substr(0, length)));
  input_.erase(0, length);
  if (!message || message->getAsObject() == nullptr)
    return BadInput("--dap: a message is not a JSON object");
  return std::move(*message->getAsObject());
}

void Channel::Send(llvm::json::Object message) {
  message["seq"] = ++sent_;
  const std::string text = llvm::formatv("{0}", llvm::json::Value(std::move(message)));
  std::cout << "Content-Length: " << text.size() << kHeaderEnd << text << std::flush;
}

}  // namespace wavejit::cli

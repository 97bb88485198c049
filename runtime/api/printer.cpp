#include "runtime/api/printer.h"

#include <cstdio>

#include "runtime/api/poll.h"
#include "runtime/print/printf_buffer.h"

namespace wavejit {

void Printer::Serve(LaunchOptions& options, bool is_prompt) {
  if (buffers_.hostcalls == 0) return;
  options.interrupt = [this, is_prompt](uint32_t /*payload*/) {
    absl::Status status = Answer();
    if (is_prompt) Flush();
    return status;
  };
  options.poll = [this, poll = std::move(options.poll)] {
    Flush();
    return poll && poll();
  };
}

absl::Status Printer::Answer() {
  return hostcalls_.Answer(memory_, buffers_.hostcalls, transcript_);
}

void Printer::Flush() {
  std::string text = transcript_.Take();
  std::erase(text, '\0');
  if (text.empty()) return;
  if (print_ != nullptr) {
    CallBack([&] { return print_(context_, text.c_str()), false; });
  } else {
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
  }
}

absl::Status Printer::Finish(Fault* fault) {
  const absl::Status status =
      buffers_.records.size == 0
          ? absl::OkStatus()
          : print::ReadPrintfBuffer(buffers_.records, buffers_.formats, transcript_);
  transcript_.Conclude(fault);
  Flush();
  // A fault may have cut a record short.
  return fault == nullptr ? status : absl::OkStatus();
}

}  // namespace wavejit

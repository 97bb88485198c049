#include "tools/wavejit/progress_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <utility>

#include "absl/strings/str_format.h"

namespace wavejit::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDelay(500);
constexpr std::chrono::milliseconds kRedrawDelay(100);
constexpr size_t kBarCells = 20;
constexpr size_t kDefaultColumns = 80;
constexpr const char* kEraseLine = "\r\033[K";

size_t TerminalColumns() {
  winsize size = {};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col == 0 ? kDefaultColumns : size.ws_col;
}

}  // namespace

ProgressBar::ProgressBar(std::string label, const Control& control, uint32_t runs)
    : label_(std::move(label)), control_(control), runs_(runs) {
  if (isatty(STDERR_FILENO) == 0) return;
  thread_ = std::jthread([this](const std::stop_token& stop) { Show(stop); });
}

void ProgressBar::Show(const std::stop_token& stop) const {
  const auto start = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopping;
  const auto stops_within = [&](std::chrono::milliseconds delay) {
    return stopping.wait_for(lock, stop, delay, [&] { return stop.stop_requested(); });
  };
  if (stops_within(kFirstDelay)) return;
  do {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    // A line that wraps could not be erased.
    std::cerr << kEraseLine + Line(elapsed.count()).substr(0, TerminalColumns() - 1);
  } while (!stops_within(kRedrawDelay));
  std::cerr << kEraseLine;
}

std::string ProgressBar::Line(double seconds) const {
  const auto [finished, total] = control_.progress();
  const double of_run = total == 0 ? 0 : static_cast<double>(finished) / static_cast<double>(total);
  const uint32_t run = run_;
  const double done = (run + of_run) / runs_;
  std::string bar(static_cast<size_t>(done * kBarCells), '#');
  bar.resize(kBarCells, '.');
  std::string line = absl::StrFormat("[%s] %3d%%  ", bar, static_cast<int>(done * 100));
  if (runs_ > 1) {
    absl::StrAppendFormat(&line, "run %d/%d", run + 1, runs_);
  } else {
    absl::StrAppendFormat(&line, "%d/%d workgroups", finished, total);
  }
  absl::StrAppendFormat(&line, "  %.0f s", seconds);
  if (done > 0) absl::StrAppendFormat(&line, ", %.0f s left", seconds * (1 - done) / done);
  return line + "  " + label_;
}

}  // namespace wavejit::cli

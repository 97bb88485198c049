#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <string>
#include <thread>

#include "wavejit/wavejit.hpp"

namespace wavejit::cli {

// Shows how far a series of launches has come, if standard error is a terminal and they take long
// enough to wonder. It erases itself at the end.
class ProgressBar {
 public:
  ProgressBar(std::string label, const Control& control, uint32_t runs);

  void StartRun(uint32_t index) { run_ = index; }

 private:
  void Show(const std::stop_token& stop) const;
  std::string Line(double seconds) const;

  std::string label_;
  const Control& control_;
  uint32_t runs_;
  std::atomic<uint32_t> run_ = 0;
  std::jthread thread_;  // Last, so that it stops before the rest is destroyed.
};

}  // namespace wavejit::cli

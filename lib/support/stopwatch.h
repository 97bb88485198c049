#pragma once

#include <chrono>
#include <utility>

namespace wavejit {

class Stopwatch {
 public:
  // The seconds since construction or the last lap.
  double Lap() {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - std::exchange(start_, now)).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace wavejit

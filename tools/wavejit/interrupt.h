#pragma once

#include "wavejit/wavejit.hpp"

namespace wavejit::cli {

// While it lives, Ctrl-C and SIGTERM cancel the control's launch, which then says where it was.
// The same signal a second time ends the process at once.
class CancelOnSignal {
 public:
  explicit CancelOnSignal(const Control& control);
  CancelOnSignal(const CancelOnSignal&) = delete;
  CancelOnSignal& operator=(const CancelOnSignal&) = delete;
  ~CancelOnSignal();
};

bool HasCaughtSignal();
// If a signal was caught, dies by it, so that a shell loop around the command stops too.
void EndByCaughtSignal();

}  // namespace wavejit::cli

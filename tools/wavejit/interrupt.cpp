#include "tools/wavejit/interrupt.h"

#include <atomic>
#include <csignal>

namespace wavejit::cli {
namespace {

std::atomic<wavejit_control*> watched = nullptr;
std::atomic<int> caught = 0;

void Cancel(int signal) {
  caught = signal;
  if (wavejit_control* control = watched) wavejit_control_cancel(control);
}

}  // namespace

CancelOnSignal::CancelOnSignal(const Control& control) {
  watched = control.get();
  struct sigaction action = {};
  action.sa_handler = Cancel;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

CancelOnSignal::~CancelOnSignal() { watched = nullptr; }

bool HasCaughtSignal() { return caught != 0; }

void EndByCaughtSignal() {
  if (caught != 0) std::raise(caught);
}

}  // namespace wavejit::cli

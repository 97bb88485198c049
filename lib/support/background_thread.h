#pragma once

#include <pthread.h>

#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

namespace wavejit {

// Starts a thread that blocks signals, since the program's are for its own threads. If the
// system refuses, the result is not joinable.
template <typename Work>
[[nodiscard]] std::jthread StartQuietThread(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  // Those that the thread itself causes must reach their handlers.
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&all, own);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::jthread thread;
  try {
    thread = std::jthread(std::move(work));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the result says so.
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

template <typename Work>
[[nodiscard]] bool StartBackgroundThread(Work work) {
  std::jthread thread = StartQuietThread(std::move(work));
  if (!thread.joinable()) return false;
  thread.detach();
  return true;
}

}  // namespace wavejit

#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>
#include <utility>

namespace wavejit {

// Starts a thread that blocks every signal, since the program's are for its own threads.
template <typename Work>
[[nodiscard]] std::jthread StartQuietThread(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::jthread thread(std::move(work));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

template <typename Work>
void StartBackgroundThread(Work work) {
  StartQuietThread(std::move(work)).detach();
}

}  // namespace wavejit

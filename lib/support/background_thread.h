#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>
#include <utility>

namespace wavejit {

// Starts a detached thread that blocks every signal, since the program's are for its own threads.
template <typename Work>
void StartBackgroundThread(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(std::move(work)).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace wavejit

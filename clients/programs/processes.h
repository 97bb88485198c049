// A child process, and messages between it and its parent.
#pragma once

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "check.h"

inline constexpr unsigned kLazyPeerAccess = 1;  // HIP 5's headers have another value.

inline int channel = -1;
inline pid_t child = -1;

// True in the child.
inline bool Fork() {
  int ends[2];
  CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
  child = fork();
  CHECK(child >= 0);
  if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
  channel = ends[child == 0];
  close(ends[child != 0]);
  return child == 0;
}

inline int StatusOfChild() {
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child);
  return status;
}

template <typename T = char>
void Send(const T& value = {}) {
  CHECK(write(channel, &value, sizeof value) == sizeof value);
}

template <typename T = char>
T Receive() {
  T value;
  CHECK(read(channel, &value, sizeof value) == sizeof value);
  return value;
}

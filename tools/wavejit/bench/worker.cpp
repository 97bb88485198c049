#include "tools/wavejit/bench/worker.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"

namespace wavejit::cli::bench {
namespace {

struct Reply {
  Sample sample;
  std::array<char, 1024> error = {};
};

Reply Answer(const Worker::Step& step) {
  Reply reply;
  std::string error;
  try {
    const absl::StatusOr<Sample> sample = step();
    reply.sample = sample.value_or(Sample());
    error = std::string(sample.status().message());
  } catch (const std::exception& exception) {
    error = exception.what();
  }
  error.copy(reply.error.data(), reply.error.size() - 1);
  return reply;
}

[[noreturn]] void Serve(int socket, const Worker::Step& step) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // What a peer prints stays out of the report.
  for (char request = 0; recv(socket, &request, 1, 0) == 1;) {
    const Reply reply = Answer(step);
    send(socket, &reply, sizeof reply, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

Worker::Worker(const Step& step) {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0) child_ = fork();
  if (child_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  close(ends[child_ == 0 ? 0 : 1]);
  if (child_ == 0) Serve(ends[1], step);
  socket_ = ends[0];
}

Worker::~Worker() {
  close(socket_);
  if (child_ > 0 && kill(child_, SIGKILL) == 0) waitpid(child_, nullptr, 0);
}

absl::StatusOr<Sample> Worker::Run() {
  Reply reply;
  if (send(socket_, "", 1, MSG_NOSIGNAL) != 1 ||
      recv(socket_, &reply, sizeof reply, 0) != sizeof reply) {
    int status = 0;
    waitpid(std::exchange(child_, -1), &status, 0);
    return absl::AbortedError(WIFSIGNALED(status)
                                  ? absl::StrCat("crashed: ", strsignal(WTERMSIG(status)))
                                  : absl::StrCat("exited with status ", WEXITSTATUS(status)));
  }
  if (reply.error[0] != '\0') return absl::AbortedError(reply.error.data());
  return reply.sample;
}

}  // namespace wavejit::cli::bench

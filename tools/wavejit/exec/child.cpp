#include "tools/wavejit/exec/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "tools/wavejit/errors.h"

namespace wavejit::cli {

absl::StatusOr<int> RunChild(const std::vector<std::string>& command) {
  std::vector<char*> words(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) words[i] = const_cast<char*>(command[i].c_str());
  const auto refuse = [&](int error) {
    return BadInput("cannot run '", command[0], "': ", std::strerror(error));
  };
  sigset_t watched;
  sigset_t before;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    sigaddset(&watched, signal);
  }
  sigprocmask(SIG_BLOCK, &watched, &before);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, there would be no status to collect.

  std::array<int, 2> errors = {};
  if (pipe2(errors.data(), O_CLOEXEC) != 0) return refuse(errno);
  const pid_t child = fork();
  if (child < 0) return refuse(errno);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    execvp(words[0], words.data());
    _exit(static_cast<int>(write(errors[1], &errno, sizeof errno)));
  }
  close(errors[1]);
  int error = 0;
  std::ignore = read(errors[0], &error, sizeof error);
  close(errors[0]);

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t sent = {};
    const int signal = sigwaitinfo(&watched, &sent);
    // A terminal's signals reach the child by themselves.
    if (signal > 0 && signal != SIGCHLD && sent.si_code != SI_KERNEL) kill(child, signal);
  }
  if (error != 0) return refuse(error);
  return status;
}

}  // namespace wavejit::cli

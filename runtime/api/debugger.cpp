#include <unistd.h>

#include "llvm/Support/FormatVariadic.h"
#include "runtime/api/checker.h"
#include "runtime/api/control.h"
#include "runtime/api/poll.h"
#include "runtime/api/replay.h"
#include "runtime/api/staged_launch.h"
#include "runtime/debug/commands.h"
#include "wavejit/debug.h"

namespace {

constexpr int kAnswerSchema = 1;

struct OwnedAnswer : wavejit_answer {
  std::string own_text;
  std::string own_json;
  std::string own_printed;
};

}  // namespace

// Each run of the launch has a checker of its own, so that replays add nothing to the caller's.
struct wavejit_debugger {
  using Subject = wavejit::debug::Subject;

  wavejit_debugger(wavejit::Runnable launch, const wavejit_launch_options& given,
                   wavejit::RunningMutex& turns)
      : runnable(std::move(launch)),
        options(given),
        checker(given.checker == nullptr ? nullptr : given.checker->self),
        running(turns) {}

  Subject Describe();
  absl::StatusOr<Subject::Ending> RunOnce(wavejit::Executor& executor,
                                          wavejit::check::Listener& listener);
  void Print(std::string_view text);
  absl::Status Conclude();
  wavejit::New<OwnedAnswer> Execute(const char* command, std::function<bool()> poll);

  // The first, or the other two, hold what `runnable` refers to.
  std::unique_ptr<wavejit::StagedLaunch> staged;
  std::shared_ptr<wavejit_replay> replay;
  std::unique_ptr<wavejit::Dispatch> replayed;
  wavejit::Runnable runnable;
  std::function<absl::Status(wavejit::Fault)> error_of;
  const wavejit_launch_options options;
  const std::shared_ptr<wavejit_checker> checker;
  wavejit::RunningMutex& running;
  const pid_t process = getpid();

  wavejit_control control;
  std::optional<wavejit_checker> own_checker;
  bool uses_callers_checker = false;
  bool has_concluded = false;
  std::string printed;
  size_t printed_in_run = 0;
  size_t printed_ever = 0;

  std::optional<Subject> subject;
  std::optional<wavejit::debug::Session> session;  // Last, since its thread uses the rest.
};

wavejit::debug::Subject wavejit_debugger::Describe() {
  Subject made = {runnable.program, runnable.dispatch, runnable.memory, runnable.wording};
  made.launch = [this](auto& executor, auto& listener) { return RunOnce(executor, listener); };
  made.cancel = [this] { control.launch.cancel = true; };
  if (checker != nullptr && checker->options.checks != 0)
    made.is_news = [this](const auto& finding) { return !checker->report.IsSuppressed(finding); };
  return made;
}

absl::StatusOr<wavejit::debug::Subject::Ending> wavejit_debugger::RunOnce(
    wavejit::Executor& executor, wavejit::check::Listener& listener) {
  runnable.executor = &executor;
  runnable.listener = &listener;
  control.launch.cancel = false;
  printed_in_run = 0;
  own_checker.emplace().options.checks = checker == nullptr ? 0 : checker->options.checks;
  wavejit_launch_options chosen = options;
  chosen.control = &control;
  chosen.poll = nullptr;
  if (!uses_callers_checker) chosen.checker = &*own_checker;
  chosen.print = [](void* self, const char* text) {
    static_cast<wavejit_debugger*>(self)->Print(text);
  };
  chosen.print_context = this;
  WAVEJIT_ASSIGN_OR_RETURN(const auto fault, wavejit::RunLaunch(runnable, chosen, nullptr));
  return Subject::Ending{fault, fault ? std::string(error_of(*fault).message()) : ""};
}

// A replay prints again what has been shown.
void wavejit_debugger::Print(std::string_view text) {
  printed += text.substr(std::min(text.size(), printed_ever - printed_in_run));
  printed_in_run += text.size();
  printed_ever = std::max(printed_ever, printed_in_run);
}

absl::Status wavejit_debugger::Conclude() {
  if (checker == nullptr || session->playback.state() <= wavejit::debug::Playback::kStopped ||
      std::exchange(has_concluded, true))
    return absl::OkStatus();
  const wavejit::check::Options& wanted = checker->options;
  if (!wanted.profiles && wanted.trace_path.empty() && own_checker) {
    const std::scoped_lock lock(checker->mutex);
    return checker->report.Merge(own_checker->report.Json());
  }
  uses_callers_checker = true;
  absl::Status status = session->Repeat();
  uses_callers_checker = false;
  return status;
}

wavejit::New<OwnedAnswer> wavejit_debugger::Execute(const char* command,
                                                    std::function<bool()> poll) {
  if (process != getpid() || !session)
    return absl::FailedPreconditionError("a debugger does not work in a child after fork");
  const std::scoped_lock lock(running);
  const wavejit::ForkAllowed waiting;
  session->poll = std::move(poll);
  WAVEJIT_ASSIGN_OR_RETURN(wavejit::debug::Answer answer,
                           wavejit::debug::Execute(*session, command));
  WAVEJIT_RETURN_IF_ERROR(Conclude());
  answer.data["schema"] = kAnswerSchema;
  auto owned = std::make_unique<OwnedAnswer>();
  owned->text = (owned->own_text = std::move(answer.text)).c_str();
  owned->json =
      (owned->own_json = llvm::formatv("{0}", llvm::json::Value(std::move(answer.data)))).c_str();
  owned->printed = (owned->own_printed = std::exchange(printed, "")).c_str();
  return owned;
}

wavejit_status wavejit_debugger_create(const wavejit_kernel* kernel,
                                       const wavejit_launch_options* options,
                                       const wavejit_argument* arguments, size_t argument_count,
                                       wavejit_debugger** debugger) {
  return wavejit::GuardNew(debugger, [&]() -> wavejit::New<wavejit_debugger> {
    WAVEJIT_REQUIRE(kernel);
    WAVEJIT_REQUIRE(options);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    const wavejit::LoadedModule& module = *kernel->module;
    auto staged = std::make_unique<wavejit::StagedLaunch>(*kernel);
    WAVEJIT_RETURN_IF_ERROR(staged->Stage(known, arguments, argument_count));
    auto made = std::make_unique<wavejit_debugger>(staged->ToRun(), known, module.device->running);
    made->error_of = std::bind_front(&wavejit::StagedLaunch::ErrorOf, staged.get());
    wavejit::debug::Subject& subject = made->subject.emplace(made->Describe());
    subject.code = &module.code->object();
    subject.code_base = module.image.base();
    const std::vector<wavejit::KernelArgument>& declared = kernel->kernel->arguments;
    for (size_t i = 0; i < argument_count; ++i) {
      auto& argument = subject.arguments.emplace_back();
      if (i < declared.size())
        argument = {declared[i].name, declared[i].element,
                    declared[i].kind == wavejit::ArgumentKind::kBuffer};
      if (arguments[i].kind == WAVEJIT_ARGUMENT_VALUE) {
        argument.bytes.assign(static_cast<const char*>(arguments[i].data), arguments[i].size);
      } else if (arguments[i].kind != WAVEJIT_ARGUMENT_LOCAL) {
        argument.is_buffer = true;
        argument.bytes = wavejit::debug::BytesOf(staged->AddressOf(i));
      }
    }
    made->staged = std::move(staged);
    made->session.emplace(subject);
    return made;
  });
}

wavejit_status wavejit_debugger_from_replay(wavejit_replay* replay,
                                            const wavejit_launch_options* options,
                                            wavejit_debugger** debugger) {
  return wavejit::GuardNew(debugger, [&]() -> wavejit::New<wavejit_debugger> {
    WAVEJIT_REQUIRE(replay);
    WAVEJIT_ASSIGN_OR_RETURN(auto known, wavejit::ReadSized(options));
    const std::scoped_lock lock(replay->running);
    auto dispatch = std::make_unique<wavejit::Dispatch>();
    WAVEJIT_ASSIGN_OR_RETURN(wavejit::Runnable runnable, replay->Prepare(known, *dispatch));
    auto made = std::make_unique<wavejit_debugger>(std::move(runnable), known, replay->running);
    made->replay = replay->self;
    made->replayed = std::move(dispatch);
    made->error_of = std::bind_front(&wavejit_replay::ErrorOf, replay);
    wavejit::debug::Subject& subject = made->subject.emplace(made->Describe());
    const wavejit::capture::Description& launch = replay->launch->description();
    subject.code = replay->launch->debug_code();
    subject.code_base = replay->launch->code_base();
    for (const auto& [pc, source] : launch.lines) subject.lines[pc] = source;
    for (const auto& each : launch.arguments) {
      const std::string bytes = each.size > sizeof each.value
                                    ? ""
                                    : wavejit::debug::BytesOf(each.value).substr(0, each.size);
      subject.arguments.push_back({each.name, "", each.is_buffer, bytes});
    }
    made->session.emplace(subject);
    return made;
  });
}

void wavejit_debugger_destroy(wavejit_debugger* debugger) {
  // A child has no thread to stop.
  if (debugger != nullptr && debugger->process == getpid()) delete debugger;
}

wavejit_status wavejit_debugger_execute(wavejit_debugger* debugger, const char* command,
                                        int (*poll)(void*), void* poll_context,
                                        const wavejit_answer** answer) {
  return wavejit::GuardNew(answer, [&]() -> wavejit::New<OwnedAnswer> {
    WAVEJIT_REQUIRE(debugger);
    WAVEJIT_REQUIRE(command);
    return debugger->Execute(command, wavejit::WrapPoll(poll, poll_context));
  });
}

void wavejit_answer_destroy(const wavejit_answer* answer) {
  delete static_cast<const OwnedAnswer*>(answer);
}

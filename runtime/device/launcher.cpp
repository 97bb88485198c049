#include "runtime/device/launcher.h"

#include <sys/stat.h>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "lib/support/status_macros.h"
#include "llvm/Demangle/Demangle.h"
#include "runtime/check/inspector.h"

namespace wavejit::device {

std::shared_ptr<Launcher::Translation> Launcher::Translate(uint64_t entry, uint64_t descriptor) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = translations_.find(entry); found != translations_.end()) {
    if (found->second->program.IsCurrent()) return found->second;
    translations_.erase(found);
    sweep_at_ = 0;  // The rest of its code object has probably gone too.
  }
  if (translations_.size() >= sweep_at_) {
    std::erase_if(translations_,
                  [](const auto& each) { return !each.second->program.IsCurrent(); });
    sweep_at_ = 2 * translations_.size() + 64;
  }
  auto translation =
      std::make_shared<Translation>(target_, memory_, !settings_.capture_folder.empty());
  if (descriptor != 0) translation->place = loaded_.Find(descriptor);
  translation->is_named = !translation->place.kernel.empty();
  if (!translation->is_named) translation->place.kernel = absl::StrFormat("%#x", entry);
  return translations_[entry] = translation;
}

void Launcher::Account(Translation& translation, const LaunchResult& result) {
  const ProgramStatistics totals = translation.program.statistics();
  const std::scoped_lock lock(mutex_);
  const double before = std::exchange(translation.compile_seconds, totals.compile_seconds);
  ledger_.AddLaunch(translation.place.kernel, {1, result.wave_instructions, result.run_seconds,
                                               totals.compile_seconds - before});
  for (const std::string& name : totals.approximate) {
    if (approximate_.insert(name).second) ledger_.AddText("approximate", name);
  }
}

std::optional<std::string> Launcher::ClaimCapture(const capture::Subject& subject) const {
  const std::string& wanted = settings_.capture_kernel;
  if (!absl::StrContains(subject.name, wanted) &&
      !absl::StrContains(llvm::demangle(subject.name), wanted)) {
    return std::nullopt;
  }
  const std::string name = capture::FileNameFor(subject);
  // The folder of the settings is shared by all the command's processes, and ends with it.
  if (mkdir((settings_.folder + "/captured-" + name).c_str(), S_IRWXU) != 0 && errno == EEXIST)
    return std::nullopt;
  return settings_.capture_folder + "/" + name;
}

// A capture that fails does not disturb the program.
absl::StatusOr<LaunchResult> Launcher::LaunchFirst(const capture::Subject& subject,
                                                   Executor& executor, const Run& launch) {
  const std::optional<std::string> path = ClaimCapture(subject);
  if (!path) {
    subject.fetches.Stop();
    return launch(executor, settings_.threads);
  }
  capture::Recorder recorder(subject);
  // On one thread the workgroups keep an order, so a replay reaches the same pages and fault.
  WAVEJIT_ASSIGN_OR_RETURN(LaunchResult result, launch(recorder.executor(), 1));
  // The program has given up on it, so the memory that it would reach is not known.
  if (result.fault && result.fault->kind == FaultKind::kCancelled) return result;
  if (const absl::Status status = recorder.Save(result, *path); status.ok()) {
    ledger_.AddText("captured", subject.name);
  } else {
    Warn(absl::StrCat("cannot capture kernel ", llvm::demangle(subject.name), ": ",
                      status.message()));
    ledger_.AddText("not_captured", subject.name);
  }
  return result;
}

absl::StatusOr<std::optional<Fault>> Launcher::Launch(Executor& executor, LaunchControl& control,
                                                      Interrupts& interrupts,
                                                      const Submission& submission,
                                                      check::Listener* listener) {
  const auto& [descriptor, packet, context] = submission;
  WAVEJIT_ASSIGN_OR_RETURN(Dispatch dispatch, MakeDispatch(target_, descriptor, packet, context));
  dispatch.state.mode |= settings_.added_mode;
  dispatch.chip = ChipOf(target_);
  const std::shared_ptr<Translation> translation =
      Translate(dispatch.entry, context.packet_address == 0 ? 0 : packet.kernel_object);
  // The code cache is keyed by the name, and an address differs from run to run.
  const bool is_named = translation->is_named;
  dispatch.kernel = is_named ? translation->place.kernel : "unnamed";
  LaunchOptions options = {.tier = static_cast<Tier>(settings_.tier),
                           .control = &control,
                           .interrupt = [&](uint32_t payload) {
                             interrupts.Interrupt(payload);
                             return absl::OkStatus();
                           }};
  if (settings_.max_instructions != 0) options.max_instructions = settings_.max_instructions;
  const LoadedCode::Place& place = translation->place;
  const check::Wording wording = {
      .kernel = place.kernel,
      .place = [&](uint64_t address) { return memory_.Describe(address); },
      .source =
          [&](uint64_t pc) { return place.code ? place.code->SourceOf(pc - place.base) : ""; },
      .folder =
          [&](uint64_t pc) {
            return place.code ? place.code->SourceFolderOf(pc - place.base) : "";
          },
      .allows_copies = !is_named || place.kernel.starts_with("__amd_rocclr"),
      .heap = &heap_};
  check::Options checking = settings_.checking;
  // ROCm 6's clears the heap and fills it in with no barrier between, which no user can mend.
  if (place.kernel == "__amd_rocclr_initHeap") checking.checks &= ~uint64_t{check::kRace};
  check::Report report;
  const auto launch = [&](Executor& on, uint64_t threads) {
    options.threads = threads;
    return check::Inspect(on, translation->program, dispatch, options, checking, wording, report,
                          listener);
  };
  const bool may_capture =
      !settings_.capture_folder.empty() && !translation->has_run.exchange(true);
  WAVEJIT_ASSIGN_OR_RETURN(LaunchResult result,
                           may_capture
                               ? LaunchFirst({target_, memory_, translation->fetches, submission,
                                              dispatch, place.kernel, place.code.get(), place.base,
                                              wording.allows_copies, settings_.max_instructions},
                                             executor, launch)
                               : launch(executor, settings_.threads));
  if (!report.IsEmpty()) ledger_.AddText("report", report.Json());
  if (settings_.summarizes) Account(*translation, result);
  if (result.fault) {
    result.fault->kernel = place.kernel;
    result.fault->source = wording.source(result.fault->pc);
  }
  return std::move(result.fault);
}

}  // namespace wavejit::device

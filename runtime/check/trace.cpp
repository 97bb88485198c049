#include "runtime/check/trace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "lib/support/element_type.h"
#include "lib/support/status_macros.h"
#include "llvm/Demangle/Demangle.h"

namespace wavejit::check {
namespace {

constexpr size_t kFlushBytes = 1 << 20;
constexpr std::string_view kTextHead =
    "# wavejit trace 1: workgroup wave offset exec instruction\n";
// Chrome's trace event format, which Perfetto opens.
constexpr std::string_view kTimelineHead =
    R"({"schema":1,"traceEvents":[{"ph":"M","name":"wavejit","pid":0})";
constexpr std::string_view kTimelineTail = "]}\n";
// Each host thread has a track for its dispatches, and one for each wave of a workgroup.
constexpr uint64_t kTracksPerThread = 64;

bool IsTimeline(const std::string& path) { return path.ends_with(".json"); }

double Microseconds() {
  using Duration = std::chrono::duration<double, std::micro>;
  return Duration(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The text replaces the file's last `overlap` bytes. The file may be a pipe or a terminal.
bool IsStaged(const Options& options) {
  std::error_code missing;
  return options.trace_file != options.trace_path &&
         !std::filesystem::equivalent(options.trace_file, options.trace_path, missing);
}

absl::Status Append(const Options& options, std::string_view text, size_t overlap) {
  const int file = open(options.trace_file.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) return CannotWrite(options.trace_path, errno);
  struct flock lock = {.l_type = F_WRLCK};
  fcntl(file, F_OFD_SETLKW, &lock);
  const off_t start = lseek(file, -static_cast<off_t>(overlap), SEEK_END);
  const bool is_staged = IsStaged(options);
  const int error = is_staged && start <= 0 ? ENOSPC : WriteAll(file, text);
  // That tells every process that the trace is spoilt.
  if (error != 0 && is_staged) std::ignore = ftruncate(file, 0);
  close(file);
  return CannotWrite(options.trace_path, error);
}

// As in " (1.5,2)", if the register ends a float that the instruction wrote. A packed pair is
// "1|2".
std::string FloatsIn(const jit::Facts& facts, unsigned number, const uint32_t* row,
                     unsigned lanes) {
  const pcode::Type result = facts.result;
  if (!result.element().is_float()) return "";
  const ElementType* type =
      FindElementType(result.kind == pcode::Type::kFloat ? ElementType::Kind::kFloat
                                                         : ElementType::Kind::kBrainFloat,
                      result.bits / 8);
  const unsigned first =
      (facts.vector_writes.empty() ? facts.scalar_writes : facts.vector_writes)[0];
  if (type == nullptr || (type->size == 8 && (number - first) % 2 == 0)) return "";
  const bool is_high_half = facts.HalvesOf(number, /*written=*/true) == 2;
  std::vector<std::string> texts(lanes);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const uint64_t bits = type->size == 8 ? uint64_t{row[lane]} << 32 | (row - lanes)[lane]
                                          : row[lane] >> (is_high_half ? 16 : 0);
    texts[lane] = type->Format(&bits);
    const uint64_t high = bits >> 16;
    if (type->size == 2 && result.is_array()) texts[lane] += "|" + type->Format(&high);
  }
  if (std::ranges::count(texts, texts[0]) == lanes) texts.resize(1);
  return " (" + absl::StrJoin(texts, ",") + ")";
}

}  // namespace

absl::Status TraceFile::Open(Options& options) {
  if (options.trace_path.empty()) return absl::OkStatus();
  const std::string head = IsTimeline(options.trace_path)
                               ? std::string(kTimelineHead).append(kTimelineTail)
                               : std::string(kTextHead);
  if (IsStream(options.trace_path)) {
    options.trace_file = options.trace_path;
    return Append(options, head, 0);
  }
  WAVEJIT_RETURN_IF_ERROR(file_.emplace(options.trace_path).Append(head));
  options.trace_file = file_->handle_path();
  return absl::OkStatus();
}

absl::Status TraceFile::Publish() {
  std::error_code ignored;
  if (!file_ || std::exchange(was_published_, true)) return absl::OkStatus();
  return std::filesystem::file_size(file_->handle_path(), ignored) == 0 ? absl::OkStatus()
                                                                        : file_->Commit();
}

Trace::Trace(const Options& options, TraceFilter filter, const Dispatch& dispatch,
             const Wording& wording)
    : options_(options),
      filter_(std::move(filter)),
      dispatch_(dispatch),
      wording_(wording),
      is_timeline_(IsTimeline(options.trace_path)),
      launch_start_(Microseconds()) {
  if (!is_timeline_) pending_ = "# kernel " + Quoted(wording.kernel) + "\n";
  const std::string name = llvm::demangle(wording.kernel);
  if (!is_timeline_ && name != wording.kernel) pending_ += "# that is " + Quoted(name) + "\n";
}

bool Trace::Wants(const jit::Facts& facts) const {
  return !is_timeline_ &&
         facts.text.substr(0, facts.text.find(' ')).find(filter_.op) != std::string::npos;
}

void Trace::BeginTurn(const Step& step) {
  wants_wave_ = filter_.group.value_or(step.group->id) == step.group->id &&
                filter_.wave.value_or(step.index) == step.index;
  turn_start_ = Microseconds();
  turn_fuel_ = step.wave->fuel;
  last_source_.clear();
}

void Trace::AddSource(uint64_t pc) {
  const auto [entry, is_new] = sources_.try_emplace(pc);
  std::string& source = entry->second;
  if (is_new) std::ranges::replace(source = wording_.source(pc), '\n', ' ');
  if (!source.empty() && source != last_source_) pending_ += "# " + (last_source_ = source) + "\n";
}

void Trace::Add(const Step& step) {
  if (!wants_wave_) return;
  AddSource(step.instruction->pc);
  const unsigned lanes = dispatch_.state.wave_size;
  absl::StrAppendFormat(&pending_, "%s %d %06x %0*x %s", absl::StrJoin(step.group->id, ","),
                        step.index, step.instruction->pc - dispatch_.entry, lanes / 4, step.exec,
                        step.facts().text);
  const char* gap = "  //";
  for (const unsigned number : step.facts().scalar_writes) {
    if (number > kSccRegister) continue;
    absl::StrAppendFormat(&pending_, "%s %s=%x", std::exchange(gap, ""),
                          number == kSccRegister ? "scc" : "s" + std::to_string(number),
                          step.wave->sgprs[number]);
    if (step.facts().vector_writes.empty() && number < kSccRegister)
      pending_ += FloatsIn(step.facts(), number, &step.wave->sgprs[number], 1);
  }
  for (const unsigned number : step.facts().vector_writes) {
    const uint32_t* row = step.wave->vgprs() + size_t{number} * lanes;
    absl::StrAppendFormat(&pending_, "%s %s=", std::exchange(gap, ""),
                          step.target->VectorName(number));
    const bool is_uniform = std::count(row, row + lanes, row[0]) == lanes;
    for (unsigned lane = 0; lane < (is_uniform ? 1 : lanes); ++lane) {
      absl::StrAppendFormat(&pending_, "%s%x", lane == 0 ? "" : ",", row[lane]);
    }
    pending_ += FloatsIn(step.facts(), number, row, lanes);
  }
  pending_ += '\n';
  if (pending_.size() > kFlushBytes) Flush();
}

void Trace::AddSlice(const std::string& name, uint64_t track, double start,
                     const std::string& details) {
  const uint64_t first_track = gettid() * kTracksPerThread;
  for (; named_tracks_ <= track; ++named_tracks_) {
    absl::StrAppendFormat(
        &pending_,
        ",\n"
        R"({"ph":"M","name":"thread_name","pid":%d,"tid":%d,"args":{"name":"%s"}})",
        getpid(), first_track + named_tracks_,
        named_tracks_ == 0 ? "dispatches" : "wave " + std::to_string(named_tracks_ - 1));
  }
  absl::StrAppendFormat(
      &pending_,
      ",\n"
      R"({"ph":"X","name":%s,"cat":"%s","pid":%d,"tid":%d,"ts":%.3f,"dur":%.3f,"args":{%s}})",
      Quoted(name), track == 0 ? "dispatch" : "wave", getpid(), first_track + track, start,
      Microseconds() - start, details);
  if (pending_.size() > kFlushBytes) Flush();
}

void Trace::EndTurn(const Step& step, Stop stop) {
  if (!is_timeline_ || !wants_wave_) return;
  const bool is_barrier =
      stop == Stop::kBarrier || Request{step.wave->sgprs[kRequestRegister]}.is_wait();
  AddSlice("workgroup " + absl::StrJoin(step.group->id, ","), step.index + 1, turn_start_,
           absl::StrFormat(R"("instructions":%d,"until":"%s")", turn_fuel_ - step.wave->fuel,
                           stop == Stop::kEnd  ? "end"
                           : is_barrier        ? "barrier"
                           : stop < Stop::kEnd ? "yield"
                                               : "fault"));
}

void Trace::Flush() {
  if (is_timeline_) pending_ += kTimelineTail;
  if (status_.ok()) status_ = Append(options_, pending_, is_timeline_ ? kTimelineTail.size() : 0);
  pending_.clear();
}

absl::Status Trace::Finish() {
  if (is_timeline_) {
    AddSlice(wording_.kernel, 0, launch_start_,
             absl::StrFormat(R"("grid":[%s],"block":[%s])", absl::StrJoin(dispatch_.grid, ","),
                             absl::StrJoin(dispatch_.block, ",")));
  }
  Flush();
  return status_;
}

}  // namespace wavejit::check

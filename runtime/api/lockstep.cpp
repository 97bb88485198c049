#include <bit>
#include <chrono>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/api/boundary.h"
#include "runtime/api/control.h"
#include "runtime/api/peer.h"
#include "runtime/api/poll.h"
#include "runtime/api/wave.h"

namespace wavejit {
namespace {

constexpr unsigned kVccRegister = 106;
constexpr unsigned kNullRegister = 124;
constexpr std::chrono::milliseconds kPollInterval{50};

struct Difference {
  std::string name;
  uint32_t ours = 0;
  uint32_t theirs = 0;
  int32_t lane = -1;
  std::string cause;  // Said in place of the values.
};

struct Comparison : wavejit_comparison {
  std::string instruction_text;
  std::string name_text;
  std::string message_text;
};

std::string ResultName(int32_t result) {
  if (result == REMU_CONTINUE) return "goes on";
  if (result == REMU_ENDED) return "ends";
  if (result == REMU_BARRIER) return "passes a barrier";
  return absl::StrCat("stops with result ", result);
}

// Copies of two buffers would not see each other's stores.
absl::Status CheckNoAliases(std::vector<Mapping> mappings) {
  std::ranges::sort(mappings, {}, &Mapping::host);
  for (auto low = mappings.begin(); low != mappings.end(); ++low) {
    for (auto high = low + 1; high != mappings.end() && high->host < low->host + low->size;
         ++high) {
      if (low->writable || high->writable) {
        return absl::InvalidArgumentError("a comparison cannot take writable buffers that overlap");
      }
    }
  }
  return absl::OkStatus();
}

class Lockstep {
 public:
  Lockstep(wavejit_wave& wave, const wavejit_compare_options& options)
      : wave_(wave), ours_(*wave.stepper), options_(options) {}

  New<Comparison> Run() {
    WAVEJIT_RETURN_IF_ERROR(Begin());
    const ForkAllowed running;
    const auto theirs = std::make_unique<Peer::Step>();
    for (;;) {
      const uint64_t pc = ours_.pc();
      if (pc == code_.address + code_.size && wave_.bare) return Agreement();
      if (options_.max_instructions != 0 && agreed_ == options_.max_instructions) {
        return Stopped(
            FaultKind::kInstructionLimit,
            absl::StrCat("both sides agree up to the limit of ", agreed_, " wave instructions"));
      }
      const absl::Status answer = peer_.Next(*theirs, cancelled_);
      if (absl::IsCancelled(answer)) {
        return Stopped(FaultKind::kCancelled, std::string(answer.message()));
      }
      const StepResult result = ours_.Step();
      if (const std::optional<Fault>& fault = ours_.fault()) return wave_.ErrorOf(*fault);
      if (!answer.ok()) return Report(pc, {.name = "step", .cause = std::string(answer.message())});
      if (const auto difference = Compare(result, *theirs)) return Report(pc, *difference);
      ++agreed_;
      if (result == StepResult::kEnded) return Agreement();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool Cancelled() {
    if (options_.control != nullptr && options_.control->launch.cancel) return true;
    if (!poll_ || Clock::now() < next_poll_) return false;
    next_poll_ = Clock::now() + kPollInterval;
    const ForkAllowed polling;  // An interpreter may wait for a thread that is forking.
    return poll_();
  }

  absl::Status Begin() {
    if (ours_.dispatch().state.wave_size != REMU_LANES) {
      return absl::InvalidArgumentError("remu's ABI has only wave32, and this wave is wave64");
    }
    std::vector<uint32_t> sgprs(ours_.sgprs().begin(), ours_.sgprs().end());
    const uint32_t exec = std::exchange(sgprs[kExecRegister], 0);
    lanes_ = std::countr_one(exec);
    if (ours_.wave_instructions() != 0 || ours_.scc() || sgprs[kVccRegister] != 0 || exec == 0 ||
        (exec & (exec + 1)) != 0 || std::ranges::any_of(ours_.lds(), std::identity())) {
      return absl::InvalidArgumentError(
          "remu's ABI cannot set SCC, VCC, EXEC or LDS, so a comparison needs a wave that has not "
          "run and that has them as they started");
    }
    const uint64_t pc = ours_.pc();
    const auto code = (wave_.bare ? wave_.bare->instructions() : wave_.memory()).Find(pc);
    if (!code) return absl::InvalidArgumentError("the wave's PC is outside its code");
    const uint64_t skipped = pc - code->address;
    code_ = {pc, (code->size - skipped) / 4 * 4, code->host + skipped};
    const std::vector<Mapping> mappings = wave_.memory().Mappings();
    WAVEJIT_RETURN_IF_ERROR(CheckNoAliases(mappings));
    return peer_.Begin({.library = options_.library,
                        .code = code_,
                        .mappings = mappings,
                        .uses_host_addresses = wave_.bare != nullptr,
                        .lanes = lanes_,
                        .lds_bytes = static_cast<uint32_t>(ours_.lds().size()),
                        .sgprs = sgprs,
                        .vgprs = ours_.vgprs()},
                       cancelled_);
  }

  std::optional<Difference> Compare(StepResult result, const Peer::Step& step) const {
    const int32_t expected = result == StepResult::kEnded     ? REMU_ENDED
                             : result == StepResult::kBarrier ? REMU_BARRIER
                                                              : REMU_CONTINUE;
    if (step.result != expected) {
      return Difference{
          "step", static_cast<uint32_t>(expected), static_cast<uint32_t>(step.result), -1,
          "wavejit " + ResultName(expected) + ", but the library " + ResultName(step.result)};
    }
    const remu_snapshot& theirs = step.after;
    const std::span<const uint32_t> sgprs = ours_.sgprs();
    const std::span<const uint32_t> vgprs = ours_.vgprs();
    for (uint32_t index = 0; index < REMU_VGPRS; ++index) {
      for (uint32_t lane = 0; lane < lanes_; ++lane) {
        const uint32_t value = vgprs[index * REMU_LANES + lane];
        if (value == theirs.vgpr[lane][index]) continue;
        return Difference{absl::StrCat("v", index), value, theirs.vgpr[lane][index],
                          static_cast<int32_t>(lane)};
      }
    }
    for (uint32_t index = 0; index < kExecRegister; ++index) {
      if (index == kVccRegister || index == kNullRegister) continue;
      if (sgprs[index] == theirs.sgpr[index]) continue;
      return Difference{absl::StrCat("s", index), sgprs[index], theirs.sgpr[index]};
    }
    for (Difference mask : {Difference{"vcc", sgprs[kVccRegister], theirs.vcc},
                            Difference{"exec", sgprs[kExecRegister], theirs.exec}}) {
      mask.lane = std::countr_zero(mask.ours ^ mask.theirs);
      if (mask.ours != mask.theirs) return mask;
    }
    const uint32_t scc = ours_.scc() ? 1 : 0;
    if (scc != theirs.scc) return Difference{"scc", scc, theirs.scc};
    const auto pc = static_cast<uint32_t>((ours_.pc() - code_.address) / 4);
    if (pc != theirs.pc && expected != REMU_ENDED) return Difference{"pc", pc, theirs.pc};
    return std::nullopt;
  }

  absl::Status Stopped(FaultKind kind, std::string cause) const {
    return wave_.ErrorOf({.kind = kind,
                          .kernel = ours_.dispatch().kernel,
                          .pc = ours_.pc(),
                          .entry = ours_.dispatch().entry,
                          .instruction = ours_.Describe(ours_.pc()),
                          .cause = std::move(cause)});
  }

  std::unique_ptr<Comparison> Agreement() const {
    auto made = std::make_unique<Comparison>();
    made->message_text = absl::StrCat("no difference in ", agreed_, " instructions");
    static_cast<wavejit_comparison&>(*made) = {.agreed = agreed_,
                                               .instruction = "",
                                               .register_name = "",
                                               .lane = -1,
                                               .message = made->message_text.c_str()};
    return made;
  }

  std::unique_ptr<Comparison> Report(uint64_t pc, const Difference& difference) const {
    auto made = std::make_unique<Comparison>();
    const uint64_t offset = pc - code_.address;
    made->instruction_text = ours_.Describe(pc);
    made->name_text = difference.name;
    const std::string values =
        absl::StrFormat("%s%s is 0x%08x in wavejit and 0x%08x in the library", difference.name,
                        difference.lane < 0 ? "" : absl::StrCat(", lane ", difference.lane, ","),
                        difference.ours, difference.theirs);
    made->message_text = absl::StrFormat(
        "first difference, after %d instructions that agree, at entry+%#x: %s\n  %s", agreed_,
        offset, made->instruction_text, difference.cause.empty() ? values : difference.cause);
    static_cast<wavejit_comparison&>(*made) = {.differs = 1,
                                               .agreed = agreed_,
                                               .offset = offset,
                                               .instruction = made->instruction_text.c_str(),
                                               .register_name = made->name_text.c_str(),
                                               .lane = difference.lane,
                                               .ours = difference.ours,
                                               .theirs = difference.theirs,
                                               .message = made->message_text.c_str()};
    return made;
  }

  wavejit_wave& wave_;
  Stepper& ours_;
  const wavejit_compare_options& options_;
  const std::function<bool()> cancelled_ = [this] { return Cancelled(); };
  const std::function<bool()> poll_ = WrapPoll(options_.poll, options_.poll_context);
  Clock::time_point next_poll_ = Clock::now() + kPollInterval;
  Peer peer_;
  Mapping code_;
  uint32_t lanes_ = 0;
  uint64_t agreed_ = 0;
};

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_wave_compare(wavejit_wave* wave, const wavejit_compare_options* options,
                                    const wavejit_comparison** comparison) {
  return wavejit::GuardNew(comparison, [&]() -> wavejit::New<wavejit::Comparison> {
    WAVEJIT_REQUIRE(wave);
    WAVEJIT_REQUIRE(options);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    if (known.library == nullptr || *known.library == 0) {
      return absl::InvalidArgumentError("'library' is null or empty");
    }
    const auto lock = wave->LockDevice();
    return wavejit::Lockstep(*wave, known).Run();
  });
}

void wavejit_comparison_destroy(const wavejit_comparison* comparison) {
  delete static_cast<const wavejit::Comparison*>(comparison);
}

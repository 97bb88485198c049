#include "runtime/debug/steps.h"

#include <algorithm>

namespace wavejit::debug {

check::Listener::Interest Stepping::InterestAt(const Moment& now) {
  check::Listener::Interest interest = inner_.InterestAt(now);
  interest.each_instruction |= now.wave == wave_ || has_ended_;
  return interest;
}

std::vector<SourceLine> Stepping::LinesOf(const check::Step& step, bool even_in_library) {
  const uint64_t pc = step.instruction->pc;
  std::vector<SourceLine> lines;
  if (!even_in_library && std::ranges::none_of(symbols_.FramesAt(pc), &Frame::IsUsers))
    return lines;
  for (const Frame& frame : symbols_.StackOf(*step.wave, pc, playback_.CallsOf(wave_))) {
    if (!frame.line.IsInLibrary() && (frame.die || frame.IsUsers()))
      lines.insert(lines.begin(), frame.line);
  }
  return lines;
}

bool Stepping::HasStepped(const check::Step& step) {
  if (std::exchange(is_at_start_, false)) {
    if (unit_ != kInstruction) lines_ = LinesOf(step, /*even_in_library=*/true);
    calls_ = playback_.CallsOf(wave_).size();
    return false;
  }
  if (unit_ == kInstruction) return true;
  if (unit_ == kFunction && playback_.CallsOf(wave_).size() < calls_) return true;
  if (step.exec == 0 || !symbols_.IsStatement(step.instruction->pc)) return false;
  std::vector<SourceLine> lines = LinesOf(step, /*even_in_library=*/false);
  if (lines.empty()) return false;
  if (unit_ == kFunction) return lines.size() < lines_.size();
  if (unit_ == kLineOverCalls && lines.size() > lines_.size())
    lines.resize(std::max<size_t>(lines_.size(), 1));
  return std::exchange(lines_, lines) != lines;
}

std::optional<Halt> Stepping::Before(const Moment& now, const check::Step& step) {
  std::optional<Halt> halt = inner_.Before(now, step);
  const bool is_own = now.wave == wave_;
  if (halt && halt->reason == Halt::kBreakpoint && (!is_own || is_at_start_)) halt.reset();
  if (is_own && HasStepped(step) && !halt) halt = {Halt::kStep, wave_};
  if (std::exchange(has_ended_, false) && !halt) halt = {Halt::kWaveEnd, wave_};
  return halt;
}

void Stepping::Ended(WaveId wave) {
  inner_.Ended(wave);
  has_ended_ |= wave == wave_;
}

check::Listener::Interest Seeking::InterestAt(const Moment& now) {
  check::Listener::Interest interest = inner_.InterestAt(now);
  if (!target_) return interest;
  interest.each_instruction |= now.time >= target_->time;
  if (now.wave != target_->wave) return interest;
  pcs_.assign(interest.pcs.begin(), interest.pcs.end());
  pcs_.insert(std::ranges::lower_bound(pcs_, target_->pc), target_->pc);
  interest.pcs = pcs_;
  return interest;
}

std::optional<Halt> Seeking::Before(const Moment& now, const check::Step& step) {
  std::optional<Halt> halt = inner_.Before(now, step);
  if (halt && now.time < limit_ && llvm::is_contained(reasons_, halt->reason))
    last_ = {now, *std::move(halt)};
  if (!target_ || now.time < target_->time) return std::nullopt;
  return Halt{Halt::kStep, now.wave};
}

}  // namespace wavejit::debug

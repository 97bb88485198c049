#include "runtime/debug/triggers.h"

#include <algorithm>
#include <ranges>

namespace wavejit::debug {

unsigned Triggers::Add(Trigger trigger) {
  triggers_[++last_number_] = std::move(trigger);
  ListPcs();
  return last_number_;
}

bool Triggers::Remove(unsigned number) {
  const bool was_there = triggers_.erase(number) != 0;
  ListPcs();
  return was_there;
}

void Triggers::ListPcs() {
  pcs_.clear();
  for (const Trigger& trigger : std::views::values(triggers_))
    llvm::append_range(pcs_, llvm::make_first_range(trigger.breakpoint.pcs));
  std::ranges::sort(pcs_);
}

void Triggers::Rewind() {
  visits_.clear();
  pending_.reset();
}

bool Triggers::Applies(const Trigger& trigger, WaveId wave) const {
  const WaveFilter& filter = trigger.filter;
  return filter.wave.value_or(wave.index) == wave.index &&
         (!filter.group || filter.group == subject_.dispatch.GroupAt(wave.group));
}

check::Listener::Interest Triggers::InterestAt(const Moment& now) {
  check::Listener::Interest interest = {.each_instruction = pending_.has_value()};
  for (const Trigger& trigger : std::views::values(triggers_)) {
    if (!Applies(trigger, now.wave)) continue;
    if (trigger.watchpoint.size != 0) interest.stores = true;
    if (!trigger.breakpoint.pcs.empty()) interest.pcs = pcs_;
  }
  return interest;
}

// A line's instructions may lie anywhere, but a wave has come to it anew if it has jumped back.
bool Triggers::IsHit(unsigned number, const Breakpoint& breakpoint, const Moment& now,
                     uint64_t exec) {
  const auto found = breakpoint.pcs.find(now.pc);
  if (found == breakpoint.pcs.end() || !breakpoint.is_statement)
    return found != breakpoint.pcs.end();
  if (exec == 0) return false;
  const Visit visit = {found->second, now.pc};
  const auto [entry, is_first] = visits_[now.wave].try_emplace(number, visit);
  const Visit last = std::exchange(entry->second, visit);
  return is_first || last.copy != visit.copy || last.pc >= visit.pc;
}

std::optional<Halt> Triggers::Before(const Moment& now, const check::Step& step) {
  std::optional<Halt> halt = std::exchange(pending_, std::nullopt);
  if (halt && halt->write) halt->write->after = ReadWritten();
  for (const auto& [number, trigger] : triggers_) {
    if (Applies(trigger, now.wave) && IsHit(number, trigger.breakpoint, now, step.exec) && !halt)
      halt = {.reason = Halt::kBreakpoint, .wave = now.wave, .number = number};
  }
  return halt;
}

std::string Triggers::ReadWritten() const {
  const std::optional<std::string> bytes =
      Memory(subject_, writer_).Read(written_, written_type_->size);
  return bytes ? written_type_->Format(bytes->data()) : "?";
}

void Triggers::Store(WaveId wave, const check::Step& step, const check::Touch& touch) {
  for (const auto& [number, trigger] : triggers_) {
    const Watchpoint& watched = trigger.watchpoint;
    if (pending_ || watched.size == 0 || !Applies(trigger, wave)) continue;
    uint64_t lanes = 0;
    check::ForEachLane(touch.lanes, [&](unsigned lane) {
      const uint64_t address = touch.AddressOf(lane);
      for (const Place& start : watched.starts) {
        if ((start.space == Space::kLds) != touch.is_lds ||
            address >= start.address + watched.size || address + touch.bytes <= start.address)
          continue;
        const uint64_t offset = std::max(address, start.address) - start.address;
        if (lanes == 0)
          written_ = {start.space, start.address + offset - offset % watched.element->size};
        lanes |= uint64_t{1} << lane;
      }
    });
    if (lanes == 0) continue;
    writer_ = step.wave;
    written_type_ = watched.element;
    pending_ = {Halt::kWatchpoint, wave, "", number,
                Write{wave, step.instruction->pc, lanes,
                      Memory(subject_, writer_).Describe(written_), ReadWritten()}};
  }
}

void Triggers::Found(WaveId wave, const check::Finding& finding) {
  if (!pending_) pending_ = {Halt::kFinding, wave};
  pending_->text += check::Describe(finding);
}

}  // namespace wavejit::debug

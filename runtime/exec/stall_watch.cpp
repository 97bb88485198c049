#include "runtime/exec/stall_watch.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "lib/machine/services.h"

namespace wavejit {
namespace {

// Comparing state costs as much as a short turn.
constexpr uint64_t kSweepsPerPeriod = 32;

void StartEpoch(Job& job) {
  ++job.epoch;
  job.unchanged = 0;
}

bool HasWaiter(const Group& group) {
  return std::ranges::any_of(group.members,
                             [&](const auto& each) { return group.IsWaiting(each); });
}

}  // namespace

StallWatch::StallWatch(Job& job, MemoryPort& port) : job_(job), port_(port) {
  const std::scoped_lock lock(job_.mutex);
  ++job_.working;
  StartEpoch(job_);
}

StallWatch::~StallWatch() {
  const std::scoped_lock lock(job_.mutex);
  --job_.working;
  StartEpoch(job_);
}

size_t StallWatch::Digest(std::span<const Group> groups) const {
  size_t digest = 0;
  const auto add = [&](const void* bytes, size_t size) {
    digest = digest * 31 + std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
  };
  const EntryState& state = job_.dispatch.state;
  const size_t row = size_t{4} * state.wave_size;
  for (const Group& group : groups) {
    add(group.lds.data(), job_.program.target().LdsAllocation(job_.dispatch.lds_bytes));
    add(group.registers->data(), sizeof *group.registers);
    for (const Group::Member& member : group.members) {
      Wave* wave = member.wave;
      if (wave == nullptr || group.IsWaiting(member)) continue;
      add(wave->sgprs.data(), sizeof wave->sgprs);
      add(&wave->pc, sizeof wave->pc);
      add(reinterpret_cast<const uint8_t*>(wave) - wave->frame_bytes, wave->frame_bytes);
      add(wave->vgprs(), row * job_.program.target().vector_registers);
      add(wave->scratch, row * wave->zeroed_scratch_dwords);
    }
  }
  return digest;
}

StallWatch::Verdict StallWatch::NoteLooping(std::span<const Group> groups) {
  if (sweeps_ == 0) stuck_ = false;
  if (++sweeps_ % kSweepsPerPeriod != 0) return kUndecided;
  // A whole grid is too much to compare while it waits for another thread's part.
  if (job_.dispatch.is_cooperative && groups.size() > 1) return kUndecided;
  if (!std::ranges::all_of(groups, HasWaiter)) {
    NoteProgress();
    return kUndecided;
  }
  const size_t before = std::exchange(digest_, Digest(groups));
  const bool timed = std::exchange(clock_reads_, ClockReads()) != ClockReads();
  const bool repeats = sweeps_ > kSweepsPerPeriod && digest_ == before && !timed &&
                       !port_.HasReached(Access::kStore);
  const bool reads = port_.HasReached(Access::kLoad);
  port_.Forget();

  const std::scoped_lock lock(job_.mutex);
  if (std::exchange(stuck_, repeats) != repeats) StartEpoch(job_);
  judged_epoch_ = std::exchange(watched_epoch_, job_.epoch);
  if (!repeats) return kUndecided;
  return reads ? kNeedsOthers : kDeadlock;
}

bool StallWatch::AllAgree() {
  const std::scoped_lock lock(job_.mutex);
  if (judged_epoch_ != job_.epoch) return false;
  if (std::exchange(counted_epoch_, job_.epoch) != job_.epoch) ++job_.unchanged;
  return job_.unchanged == job_.working;
}

}  // namespace wavejit

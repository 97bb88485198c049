#include "runtime/exec/phases.h"

#include <cstring>

namespace wavejit {

bool Phases::ReadConstants(const jit::KernelCode& code, GroupFrame& frame) {
  Site site;
  for (const ConstantLoad& load : code.constant_loads) {
    uint64_t pointer = 0;
    std::memcpy(&pointer, &frame.words[load.pointer], sizeof pointer);
    const uint64_t address = pointer + load.offset;
    const bool is_inside =
        site.Holds(address, load.bytes) ||
        (port_.Aim(site, address, Access::kLoad) && site.Holds(address, load.bytes));
    const uint8_t* host = is_inside        ? site.HostOf(address)
                          : load.is_scalar ? port_.FindScalar(site, address, load.bytes)
                                           : nullptr;
    if (host == nullptr) return false;
    std::memcpy(&frame.words[load.word], host, load.bytes);
  }
  return true;
}

bool Phases::Enter(Group& group, const jit::KernelCode& code, const Dispatch& dispatch) {
  const auto& scalars = waves_.first_scalars();
  const EntryState& state = dispatch.state;
  if (!group.has_launch_values) {
    for (uint32_t left = state.constant_pointers; left != 0; left &= left - 1) {
      if (scalars[std::countr_zero(left)] % 4 != 0) return false;
    }
    GroupFrame& frame =
        *new (group.frame_memory.Reserve(sizeof(GroupFrame) + code.shared_bytes)) GroupFrame;
    std::ranges::copy(scalars, frame.words.begin());
    bool has_constants = false;
    if (TryHostAccess([&] { has_constants = ReadConstants(code, frame); }) || !has_constants)
      return false;
    frame.budget = -1;
    frame.ids = &waves_.ids();
    const auto id =
        std::ranges::find(state.group_ids, dispatch.RowAxis(), &EntryState::GroupId::dimension);
    frame.row_word = id == state.group_ids.end() ? GroupFrame::kUnusedWord : id->sgpr;
    frame.row_step = id == state.group_ids.end() ? 0 : 1U << id->shift;
    frame.words[GroupFrame::kUnusedWord] = 0;
  }
  GroupFrame& frame = group.frame();
  for (const EntryState::GroupId& id : state.group_ids) frame.words[id.sgpr] = scalars[id.sgpr];
  frame.count = frame.words[kWavesInGroupRegister] = group.members.size();
  frame.words[kGroupNumberRegister] = scalars[kGroupNumberRegister];
  frame.words[GroupFrame::kItemsWord] = waves_.work_items();
  frame.phase = 0;
  group.code = &code;
  return true;
}

// The first wave computes what the others share.
Wave* Phases::Start(Group& group, unsigned index) {
  Wave& wave = *waves_.StartBlank(index, group.lds.data(), group.registers.get());
  wave.group = &group.frame();
  wave.entries = group.code->entries;
  wave.frame_bytes = group.code->frame_bytes;
  wave.entry = index != 0                                     ? GroupFrame::kWaveEntry
               : std::exchange(group.has_launch_values, true) ? GroupFrame::kGroupEntry
                                                              : GroupFrame::kLaunchEntry;
  wave.group->index = index;
  return &wave;
}

bool Phases::CanRun(const Group& group) {
  if (group.code == nullptr) return false;
  const auto has_ended = [](const Group::Member& member) {
    return member.arrivals == Group::Member::kEnded;
  };
  if (group.members[0].wave == nullptr && !has_ended(group.members[0])) return true;
  return group.code->has_barriers &&
         std::ranges::all_of(group.members, [&](const Group::Member& member) {
           return has_ended(member) ||
                  (member.waits == group.arrivals && member.arrivals == group.arrivals &&
                   !member.spinning && !member.awaited.is_wait() && member.wave->entry != 0 &&
                   member.wave->entries == group.code->entries);
         });
}

void Phases::TakeBack(Group& group, unsigned current) {
  const GroupFrame& frame = group.frame();
  const bool has_barriers = group.code->has_barriers;
  uint32_t ended = 0;
  for (unsigned i = 0; i < frame.count; ++i) {
    Wave* wave = frame.waves[i];
    const uint32_t entry = has_barriers  ? frame.entries[i]
                           : i < current ? GroupFrame::kEnded
                                         : GroupFrame::kWaveEntry;
    if (i == current) {
      group.members[i] = {frame.current, frame.phase, frame.phase};
    } else if (entry == GroupFrame::kEnded || entry == GroupFrame::kWaveEntry) {
      if (has_barriers && wave != nullptr) waves_.Free(wave);
      const uint32_t count = entry == GroupFrame::kEnded ? (++ended, Group::Member::kEnded) : 0;
      group.members[i] = {nullptr, count, count};
    } else {
      wave->entry = entry;
      const uint32_t waits = frame.phase + (i < current ? 1 : 0);
      group.members[i] = {wave, waits, waits};
    }
  }
  group.arrivals = frame.phase;
  (*group.registers)[kEndedWavesRegister - kFirstGroupRegister] = ended;
}

Phases::Outcome Phases::Run(Group& group, uint32_t later_groups) {
  GroupFrame& frame = group.frame();
  const bool is_new = group.members[0].wave == nullptr && group.members[0].arrivals == 0;
  unsigned first = 0;
  for (unsigned i = group.code->has_barriers ? frame.count : 1; i-- > 0;) {
    Wave* wave = frame.waves[i] = is_new ? Start(group, i) : group.members[i].wave;
    frame.entries[i] = wave == nullptr ? GroupFrame::kEnded
                       : is_new        ? GroupFrame::kWaveEntry
                                       : wave->entry;
    if (wave != nullptr) first = i, wave->polled = 0;
  }
  frame.index = first;
  frame.phase = group.arrivals;
  frame.waiting = 0;
  frame.later_groups = later_groups = is_new ? later_groups : 0;
  frame.budget = kBudget;

  Wave& wave = *(frame.current = frame.waves[first]);
  wave.fuel = kTurnInstructions;
  const Stop stop = RunSlots(wave, SlotOfEntry(wave));
  if (stop == Stop::kMemoryFault && port_.bad_access.host_fault) {
    // Native code was abandoned before it could say whose turn it was.
    frame.current = frame.waves[group.code->has_barriers ? frame.index : 0];
    frame.current->fuel = kTurnInstructions;
    frame.current->pc = PcOfAccess(*frame.current);
  }
  const unsigned current = frame.current->sgprs[kWaveIndexRegister];
  TakeBack(group, current);
  return {current, stop, static_cast<uint64_t>(kBudget - std::exchange(frame.budget, -1)),
          later_groups - frame.later_groups};
}

}  // namespace wavejit

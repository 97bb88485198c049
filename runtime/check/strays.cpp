#include "runtime/check/strays.h"

#include "absl/strings/str_cat.h"

namespace wavejit::check {

std::optional<Heap::Violation> Strays::Judge(const BadAccess& access) const {
  if (access.space == Space::kLds) {
    return Heap::Violation{
        "an access is out of bounds",
        absl::StrCat(findings_.Locate(true, access.address), ", of which the workgroup has ",
                     dispatch_.lds_bytes, " bytes")};
  }
  return heap_ == nullptr ? std::nullopt
                          : heap_->Judge(access.address, access.address + access.bytes);
}

bool Strays::NoteStray(const Wave& wave, const BadAccess& access) {
  // Libraries mask a lane with an address that no workgroup can have.
  if (access.space == Space::kLds && access.address >= target_.lds_bytes) return false;
  const std::optional<Heap::Violation> violation = Judge(access);
  if (!violation) return false;
  const uint32_t group = wave.group != nullptr ? wave.group->words[kGroupNumberRegister]
                                               : wave.sgprs[kGroupNumberRegister];
  const Findings::Party party = {RoleOf(access.access), PcOfAccess(wave), dispatch_.GroupAt(group),
                                 wave.sgprs[kWaveIndexRegister], access.lane};
  const std::scoped_lock lock(mutex_);
  Finding& finding =
      findings_.Note("memory", violation->cause, {party}, [&] { return violation->location; });
  // The first workgroup is named, whichever thread comes first.
  uint32_t& first = first_groups_.try_emplace(party.pc, group).first->second;
  if (group >= first) return true;
  first = group;
  finding.cause = violation->cause;
  finding.location = violation->location;
  finding.accesses = {findings_.Describe(party)};
  return true;
}

}  // namespace wavejit::check

#include "lib/machine/fault.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "absl/strings/str_format.h"
#include "llvm/Demangle/Demangle.h"

namespace wavejit {

std::string_view FaultKindName(FaultKind kind) {
  switch (kind) {
    case FaultKind::kMemory:
      return "memory fault";
    case FaultKind::kUndecodable:
      return "undecodable instruction";
    case FaultKind::kUnsupported:
      return "unsupported instruction";
    case FaultKind::kTrap:
      return "trap";
    case FaultKind::kInstructionLimit:
      return "instruction limit";
    case FaultKind::kDeadlock:
      return "deadlock";
    case FaultKind::kCancelled:
      return "cancelled";
  }
  return "fault";
}

void Fault::SetStanding(std::vector<StandingWave> waves,
                        const std::function<std::string(uint64_t pc)>& describe) {
  constexpr size_t kNamedAtOnePlace = 32;
  std::ranges::sort(waves, {}, [](const StandingWave& each) {
    return std::tuple(each.workgroup[2], each.workgroup[1], each.workgroup[0], each.wave);
  });
  std::map<std::pair<uint64_t, bool>, std::vector<StandingWave>> places;
  for (const StandingWave& each : waves) places[{each.pc, each.waits}].push_back(each);
  for (const auto& [place, there] : places) {
    const auto [at, waits] = place;
    absl::StrAppendFormat(&standing, "\n  %d %s %s entry%s%#x: %s", there.size(),
                          there.size() == 1 ? "wave" : "waves", waits ? "waiting at" : "at",
                          at < entry ? "-" : "+", at < entry ? entry - at : at - entry,
                          describe(at));
    for (size_t i = 0; i < std::min(there.size(), kNamedAtOnePlace); ++i) {
      const auto [x, y, z] = there[i].workgroup;
      if (i > 0 && there[i - 1].workgroup == there[i].workgroup) {
        absl::StrAppendFormat(&standing, ", %d", there[i].wave);
      } else {
        absl::StrAppendFormat(&standing, "\n    workgroup (%d, %d, %d), wave %d", x, y, z,
                              there[i].wave);
      }
    }
    if (there.size() > kNamedAtOnePlace) standing += ", and others";
  }
}

std::string Fault::Message() const {
  std::string text =
      absl::StrFormat("%s in kernel %s: %s\n  at PC %#x (entry%s%#x)",
                      std::string(FaultKindName(kind)), llvm::demangle(kernel), cause, pc,
                      pc < entry ? "-" : "+", pc < entry ? entry - pc : pc - entry);
  if (!instruction.empty()) text += ": " + instruction;
  if (!source.empty()) text += "\n  from " + source;
  absl::StrAppendFormat(&text, "\n  workgroup (%d, %d, %d), wave %d", workgroup[0], workgroup[1],
                        workgroup[2], wave);
  if (lane) absl::StrAppendFormat(&text, ", lane %d", *lane);
  if (address) absl::StrAppendFormat(&text, ", address 0x%x", *address);
  return text + standing;
}

}  // namespace wavejit

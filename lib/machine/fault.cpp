#include "lib/machine/fault.h"

#include "absl/strings/str_format.h"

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

std::string Fault::Message() const {
  std::string text = absl::StrFormat("%s in kernel %s: %s\n  at PC %#x (entry%s%#x)",
                                     std::string(FaultKindName(kind)), kernel, cause, pc,
                                     pc < entry ? "-" : "+", pc < entry ? entry - pc : pc - entry);
  if (!instruction.empty()) text += ": " + instruction;
  absl::StrAppendFormat(&text, "\n  workgroup (%d, %d, %d), wave %d", workgroup[0], workgroup[1],
                        workgroup[2], wave);
  if (lane) absl::StrAppendFormat(&text, ", lane %d", *lane);
  if (address) absl::StrAppendFormat(&text, ", address 0x%x", *address);
  return text;
}

}  // namespace wavejit

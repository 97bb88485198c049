#pragma once

#include "llvm/Support/JSON.h"
#include "runtime/debug/session.h"

namespace wavejit::debug {

// The same for a person and for a program. docs/debugging.md has the fields.
struct Answer {
  std::string text;
  llvm::json::Object data;
};

llvm::json::Value JsonText(const std::string& text);
// As in "k.cl:4", with the offset first; or only the offset.
std::string DescribePc(Session& session, uint64_t pc);

Answer ShowHalt(Session& session, const Halt& halt);
// The selected wave and frame.
Answer ShowSelection(Session& session);
Answer ShowWaves(Session& session);
Answer ShowStack(Session& session);
Answer ShowWrite(Session& session, const Write& write);
Answer ShowRows(const std::vector<Row>& rows);
absl::StatusOr<Answer> ShowSource(Session& session);
Answer ShowInstructions(Session& session);

}  // namespace wavejit::debug

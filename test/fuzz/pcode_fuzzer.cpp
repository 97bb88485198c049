#include "lib/pcode/checker.h"
#include "lib/pcode/parser.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace pcode = wavejit::pcode;
  const wavejit::SpecFile file = {"fuzz.pcode", {reinterpret_cast<const char*>(data), size}};
  const absl::StatusOr<pcode::Syntax> syntax = pcode::Parse({&file, 1});
  if (!syntax.ok()) return 0;
  const auto generation = pcode::Generation::Resolve(*syntax, "common");
  if (!generation.ok()) return 0;
  pcode::Checker checker(*generation, 32);
  for (const auto& entry : generation->definitions()) {
    checker.CheckInAnyEncoding(entry.second).IgnoreError();
  }
  return 0;
}

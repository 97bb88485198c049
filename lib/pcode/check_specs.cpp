// Type-checks every instruction of every target. The build runs it, so spec mistakes stop there.

#include <algorithm>
#include <iostream>
#include <set>
#include <string>

#include "lib/isa/target.h"
#include "lib/pcode/checker.h"

int main() try {
  std::set<std::string> checked;
  std::set<std::string> reported;
  const auto report = [&](const absl::Status& status) {
    const std::string message(status.message());
    // A mistake in shared code fails many instructions; the first says enough.
    if (reported.insert(message.substr(0, message.find(' '))).second) std::cerr << message << "\n";
  };
  for (const wavejit::Target& target : wavejit::AllTargets()) {
    if (!checked.insert(target.generation).second) continue;
    const auto generation = wavejit::pcode::EmbeddedGeneration(target.generation);
    if (!generation.ok()) {
      report(generation.status());
      continue;
    }
    for (unsigned wave_size = target.wave_size; wave_size <= target.widest_wave(); wave_size *= 2) {
      wavejit::pcode::Checker checker(**generation, wave_size);
      for (const auto& [name, definition] : (*generation)->definitions()) {
        // A generation with no encoding for a unit has none of that unit's instructions.
        const auto unit = definition.decl->unit;
        if (std::ranges::none_of((*generation)->encodings(),
                                 [&](const auto& encoding) { return encoding.unit == unit; })) {
          continue;
        }
        const auto semantics = checker.CheckInAnyEncoding(definition);
        if (!semantics.ok()) report(semantics.status());
      }
    }
  }
  return reported.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}

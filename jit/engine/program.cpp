#include "jit/engine/program.h"

#include <algorithm>

#include "jit/engine/translator.h"
#include "lib/support/host_fault.h"

namespace wavejit {

Program::Program(const Target& target, const AddressSpace& memory)
    : target_(target), memory_(memory) {
  CatchHostFaults();  // Launches cannot afford to.
}

Program::~Program() = default;

std::vector<Translator*> Program::Translators() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Translator*> all;
  all.reserve(translators_.size());
  for (const auto& [registers, translator] : translators_) all.push_back(translator.get());
  return all;
}

ProgramStatistics Program::statistics() const {
  ProgramStatistics statistics;
  for (const Translator* each : Translators()) each->AddStatistics(statistics);
  return statistics;
}

bool Program::IsCurrent() const {
  return std::ranges::all_of(Translators(), &Translator::IsCurrent);
}

Translator& Program::translator(const DeclaredRegisters& registers) const {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Translator>& translator = translators_[registers];
  if (translator == nullptr) translator = std::make_unique<Translator>(target_, registers, memory_);
  return *translator;
}

}  // namespace wavejit

#include "jit/program.h"

#include "jit/translator.h"

namespace wavejit {

Program::Program(const Target& target, const AddressSpace& memory)
    : target_(target),
      wave32_(std::make_unique<Translator>(target, 32, memory)),
      wave64_(std::make_unique<Translator>(target, 64, memory)) {}

Program::~Program() = default;

ProgramStatistics Program::statistics() const {
  ProgramStatistics statistics;
  wave32_->AddStatistics(statistics);
  wave64_->AddStatistics(statistics);
  return statistics;
}

bool Program::IsCurrent() const { return wave32_->IsCurrent() && wave64_->IsCurrent(); }

Translator& Program::translator(unsigned wave_size) const {
  return wave_size == 32 ? *wave32_ : *wave64_;
}

}  // namespace wavejit

#include "runtime/check/findings.h"

#include "absl/strings/str_cat.h"

namespace wavejit::check {

Finding& Findings::Note(const char* check, const char* cause, std::initializer_list<Party> parties,
                        const std::function<std::string()>& location) {
  const auto [place, is_new] = by_parties_.try_emplace(
      {check, parties.begin()->pc, std::prev(parties.end())->pc}, findings_.size());
  if (!is_new) {
    ++findings_[place->second].count;
    return findings_[place->second];
  }
  Finding& finding = findings_.emplace_back(check, wording_.kernel, cause, location());
  for (const Party& party : parties) finding.accesses.push_back(Describe(party));
  if (listener_ != nullptr) listener_->Found(finding);
  return finding;
}

Occurrence Findings::Describe(const Party& party) const {
  const std::scoped_lock lock(*wording_mutex_);
  return {party.role,
          OffsetOf(party.pc),
          translator_.Describe(party.pc),
          wording_.source(party.pc),
          {party.group.begin(), party.group.end()},
          party.wave,
          party.lane};
}

std::string Findings::Locate(bool is_lds, uint64_t address) const {
  const std::scoped_lock lock(*wording_mutex_);
  return is_lds ? absl::StrCat("at offset ", address, " of LDS") : wording_.place(address);
}

}  // namespace wavejit::check

#include "runtime/check/report.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace wavejit::check {
namespace {

namespace json = llvm::json;

constexpr int kSchema = 1;
constexpr bool kMayLack = true;  // For fields that the first reports of the schema do not have.

template <typename Record, typename Visit>
void VisitFields(Record& x, Visit visit) {
  if constexpr (requires { x.role; }) {
    visit("role", x.role), visit("offset", x.offset), visit("instruction", x.instruction);
    visit("source", x.source), visit("workgroup", x.workgroup), visit("wave", x.wave);
    visit("lane", x.lane);
  } else if constexpr (requires { x.check; }) {
    visit("check", x.check), visit("kernel", x.kernel), visit("cause", x.cause);
    visit("location", x.location), visit("accesses", x.accesses), visit("count", x.count);
  } else {
    visit("kernel", x.kernel), visit("offset", x.offset), visit("instruction", x.instruction);
    visit("source", x.source), visit("unit", x.unit), visit("count", x.count);
    visit("lanes", x.lanes), visit("active_lanes", x.active_lanes);
    visit("bank_conflicts", x.bank_conflicts);
    visit("bytes_read", x.bytes_read, kMayLack), visit("bytes_written", x.bytes_written, kMayLack);
    visit("lds_bytes", x.lds_bytes, kMayLack), visit("scratch_bytes", x.scratch_bytes, kMayLack);
    visit("cache_lines", x.cache_lines, kMayLack), visit("folder", x.folder, kMayLack);
    visit("fewest_cache_lines", x.fewest_cache_lines, kMayLack);
  }
}

template <typename T>
json::Value Encode(const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return json::isUTF8(value) ? value : json::fixUTF8(value);
  } else if constexpr (requires { value.begin(); }) {
    json::Array array;
    for (const auto& element : value) array.push_back(Encode(element));
    return array;
  } else if constexpr (std::is_aggregate_v<T>) {
    json::Object object;
    VisitFields(value, [&](const char* name, const auto& field, bool = false) {
      object[name] = Encode(field);
    });
    return object;
  } else {
    return value;
  }
}

template <typename T>
bool Decode(const json::Value* from, T& value) {
  if (from == nullptr) return false;
  if constexpr (requires { value.emplace_back(); }) {
    return from->getAsArray() != nullptr && llvm::all_of(*from->getAsArray(), [&](auto& element) {
             return Decode(&element, value.emplace_back());
           });
  } else if constexpr (std::is_aggregate_v<T>) {
    const json::Object* object = from->getAsObject();
    bool whole = object != nullptr;
    VisitFields(value, [&](const char* name, auto& field, bool may_lack = false) {
      if (whole && (!may_lack || object->get(name) != nullptr))
        whole = Decode(object->get(name), field);
    });
    return whole;
  } else {
    json::Path::Root root;
    return json::fromJSON(*from, value, root);
  }
}

}  // namespace

std::string Quoted(const std::string& text) { return llvm::formatv("{0}", Encode(text)); }

void Report::Add(Finding finding) {
  if (known_.Covers(finding)) return;
  std::vector<int64_t> offsets(finding.accesses.size());
  std::ranges::transform(finding.accesses, offsets.begin(), &Occurrence::offset);
  std::ranges::sort(offsets);
  const auto [place, is_new] =
      places_.try_emplace({finding.check, finding.kernel, offsets}, findings_.size());
  if (is_new) {
    findings_.push_back(std::move(finding));
  } else {
    findings_[place->second].count += finding.count;
  }
}

void ProfileRow::Add(const ProfileRow& other) {
  for (const auto counter :
       {&ProfileRow::count, &ProfileRow::lanes, &ProfileRow::active_lanes,
        &ProfileRow::bank_conflicts, &ProfileRow::bytes_read, &ProfileRow::bytes_written,
        &ProfileRow::lds_bytes, &ProfileRow::scratch_bytes, &ProfileRow::cache_lines,
        &ProfileRow::fewest_cache_lines}) {
    this->*counter += other.*counter;
  }
}

void Report::Add(const ProfileRow& row) {
  const auto [entry, is_new] = profile_.try_emplace({row.kernel, row.offset}, row);
  if (!is_new) entry->second.Add(row);
}

absl::Status Report::Merge(const std::string& text) {
  const std::optional<json::Value> value = llvm::expectedToOptional(json::parse(text));
  const json::Object* object = value ? value->getAsObject() : nullptr;
  std::vector<Finding> findings;
  std::vector<ProfileRow> rows;
  if (object == nullptr || object->getInteger("schema") != kSchema ||
      !Decode(object->get("findings"), findings) || !Decode(object->get("profile"), rows)) {
    return absl::InvalidArgumentError("the text is not a checker's report of schema 1");
  }
  for (Finding& finding : findings) Add(std::move(finding));
  for (const ProfileRow& row : rows) Add(row);
  return absl::OkStatus();
}

std::string Report::Json() const {
  json::Array rows;
  for (const auto& entry : profile_) rows.push_back(Encode(entry.second));
  return llvm::formatv("{0}", json::Value(json::Object{{"schema", kSchema},
                                                       {"findings", Encode(findings_)},
                                                       {"profile", std::move(rows)}}));
}

std::string DescribeOffset(int64_t offset) {
  return absl::StrFormat("entry%s0x%x", offset < 0 ? "-" : "+", std::abs(offset));
}

std::string Describe(const Finding& finding) {
  std::string text = absl::StrFormat("%s in kernel %s: %s\n", finding.check,
                                     llvm::demangle(finding.kernel), finding.cause);
  if (!finding.location.empty()) absl::StrAppendFormat(&text, "  %s\n", finding.location);
  for (const Occurrence& access : finding.accesses) {
    absl::StrAppendFormat(&text, "  %s by workgroup (%s), wave %d", access.role,
                          absl::StrJoin(access.workgroup, ", "), access.wave);
    if (access.lane) absl::StrAppendFormat(&text, ", lane %d", *access.lane);
    absl::StrAppendFormat(&text, "\n    at %s: %s\n", DescribeOffset(access.offset),
                          access.instruction);
    if (!access.source.empty()) absl::StrAppendFormat(&text, "    from %s\n", access.source);
  }
  if (finding.count > 1) absl::StrAppendFormat(&text, "  seen %d times\n", finding.count);
  return text;
}

std::string Report::FindingsText() const {
  std::string text;
  for (const Finding& finding : findings_) text += Describe(finding);
  return text;
}

std::vector<std::vector<ProfileRow>> Report::Profiles() const {
  std::vector<std::vector<ProfileRow>> kernels;
  for (const auto& [place, row] : profile_) {
    if (kernels.empty() || kernels.back().back().kernel != row.kernel) kernels.emplace_back();
    kernels.back().push_back(row);
  }
  return kernels;
}

}  // namespace wavejit::check

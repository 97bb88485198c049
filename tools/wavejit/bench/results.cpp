#include "tools/wavejit/bench/results.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tools/wavejit/errors.h"
#include "tools/wavejit/json.h"

namespace wavejit::cli::bench {

// llvm::json finds this by its argument's namespace.
// NOLINTNEXTLINE(misc-use-anonymous-namespace)
static bool fromJSON(const llvm::json::Value& value, Result& result, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("name", result.name) ||
      !fields.map("wave_instructions", result.wave_instructions) ||
      !fields.map("run_seconds", result.run_seconds)) {
    return false;
  }
  const auto is_time = [](double seconds) { return std::isnormal(seconds) && seconds > 0; };
  if (result.wave_instructions != 0 && !result.run_seconds.empty() &&
      std::ranges::all_of(result.run_seconds, is_time)) {
    return true;
  }
  path.report("expected wave_instructions and run_seconds above zero");
  return false;
}

namespace {

constexpr int kSchema = 1;
constexpr uint64_t kMaxReportBytes = 64 << 20;
constexpr int kMaxNesting = 200;

llvm::json::Value ToJson(const Fields::mapped_type& field) {
  if (const auto* text = std::get_if<std::string>(&field)) return AsUtf8(*text);
  return std::visit([](const auto& value) { return llvm::json::Value(value); }, field);
}

std::string Show(const Fields& fields, const std::string& name) {
  const auto found = fields.find(name);
  return found == fields.end() ? "missing" : llvm::formatv("{0}", ToJson(found->second)).str();
}

absl::StatusOr<Fields> ReadFields(const llvm::json::Object& report, const char* name) {
  const llvm::json::Object* object = report.getObject(name);
  if (object == nullptr) return BadInput("it is no report of 'wavejit bench': it has no ", name);
  Fields fields;
  for (const auto& [key, value] : *object) {
    if (const auto text = value.getAsString()) fields[key.str()] = text->str();
    if (const auto number = value.getAsInteger()) fields[key.str()] = *number;
    if (const auto flag = value.getAsBoolean()) fields[key.str()] = *flag;
  }
  return fields;
}

absl::StatusOr<llvm::json::Value> ReadJson(const std::string& path) {
  namespace fs = llvm::sys::fs;
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status)) return BadInput(error.message());
  if (status.type() != fs::file_type::regular_file && status.type() != fs::file_type::fifo_file) {
    return BadInput("it is not a file");
  }
  if (status.getSize() > kMaxReportBytes) {
    return BadInput("it is above the limit of ", kMaxReportBytes >> 20, " MiB");
  }
  const auto file = llvm::MemoryBuffer::getFileAsStream(path);
  if (!file) return BadInput(file.getError().message());
  llvm::StringRef text = (*file)->getBuffer();
  text.consume_front("\xef\xbb\xbf");
  if (text.trim().empty()) return BadInput("it is empty");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    return BadInput("it is UTF-16; save it as UTF-8");
  }
  int nesting = 0;  // The parser recurses.
  for (const char letter : text) {
    nesting += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    if (nesting > kMaxNesting) return BadInput("it is nested too deeply");
  }
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(text);
  if (!parsed) return BadInput("it is not JSON: ", llvm::toString(parsed.takeError()));
  return std::move(*parsed);
}

void WriteFields(llvm::json::OStream& json, const char* name, const Fields& fields) {
  json.attributeObject(name, [&] {
    for (const auto& [key, value] : fields) json.attribute(key, ToJson(value));
  });
}

void WriteRow(llvm::json::OStream& json, const Result& row, const Result* before) {
  json.attribute("name", row.name);
  json.attribute("wave_instructions", row.wave_instructions);
  json.attribute("wave_instructions_per_second", row.Rate());
  if (row.operations != 0) {
    json.attribute("operations_per_second", row.operations / Median(row.run_seconds));
  }
  json.attribute("decode_seconds", row.decode_seconds);
  json.attribute("compile_seconds", row.compile_seconds);
  json.attribute("cached_compile_seconds", row.cached_compile_seconds);
  json.attribute("run_seconds", llvm::json::Array(row.run_seconds));
  json.attribute("spread", Spread(row.run_seconds));
  if (const std::optional<double> ratio = row.PeerRatio()) {
    json.attribute("peer", llvm::json::Object{{"run_seconds", llvm::json::Array(row.peer_seconds)},
                                              {"time_ratio", *ratio}});
  } else if (!row.peer_error.empty()) {
    json.attribute("peer", llvm::json::Object{{"error", AsUtf8(row.peer_error)}});
  }
  if (before == nullptr) return;
  const Change change(row, *before);
  json.attribute("baseline", llvm::json::Object{{"speedup", change.speedup},
                                                {"spread", change.baseline_spread},
                                                {"verdict", change.verdict}});
}

}  // namespace

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double Spread(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return (most - least) / Median(values);
}

std::optional<double> Result::PeerRatio() const {
  if (peer_seconds.empty()) return std::nullopt;
  std::vector<double> ratios(peer_seconds.size());
  std::ranges::transform(peer_seconds, run_seconds, ratios.begin(), std::divides());
  return Median(ratios);
}

Change::Change(const Result& now, const Result& before)
    : speedup(now.Rate() / before.Rate()), baseline_spread(Spread(before.run_seconds)) {
  const auto outruns = [](const Result& a, const Result& b) {
    return a.wave_instructions / std::ranges::max(a.run_seconds) >
           b.wave_instructions / std::ranges::min(b.run_seconds);
  };
  verdict = outruns(now, before) ? "faster" : outruns(before, now) ? "slower" : "within spread";
}

absl::StatusOr<Results> Results::Read(const std::string& path) {
  WAVEJIT_ASSIGN_OR_RETURN(const llvm::json::Value value, ReadJson(path));
  const llvm::json::Object* report = value.getAsObject();
  const std::optional<int64_t> schema =
      report == nullptr ? std::nullopt : report->getInteger("schema");
  if (!schema) return BadInput("it is no report of 'wavejit bench': it has no schema");
  if (*schema != kSchema) {
    return BadInput("its schema is ", *schema, ", and this wavejit reads ", kSchema);
  }
  Results results;
  WAVEJIT_ASSIGN_OR_RETURN(results.engine, ReadFields(*report, "engine"));
  WAVEJIT_ASSIGN_OR_RETURN(results.settings, ReadFields(*report, "settings"));
  llvm::json::Path::Root root("report");
  if (!llvm::json::ObjectMapper(value, root).map("results", results.rows)) {
    return BadInput(llvm::toString(root.getError()));
  }
  return results;
}

std::string Results::Json(const Results* baseline) const {
  return JsonDocument(kSchema, [&](llvm::json::OStream& json) {
    WriteFields(json, "engine", engine);
    WriteFields(json, "settings", settings);
    if (!peer.empty()) json.attribute("peer", AsUtf8(peer));
    if (baseline != nullptr) {
      json.attribute("baseline_differences", llvm::json::Array(Differences(*baseline)));
    }
    json.attributeArray("results", [&] {
      for (const Result& row : rows) {
        const Result* before = baseline == nullptr ? nullptr : baseline->Find(row.name);
        json.object([&] { WriteRow(json, row, before); });
      }
    });
  });
}

const Result* Results::Find(const std::string& name) const {
  const auto found = std::ranges::find(rows, name, &Result::name);
  return found == rows.end() ? nullptr : &*found;
}

std::vector<std::string> Results::Differences(const Results& baseline) const {
  std::vector<std::string> lines;
  for (const auto part : {&Results::engine, &Results::settings}) {
    for (const auto& [name, value] : this->*part) {
      const std::string now = Show(this->*part, name);
      const std::string before = Show(baseline.*part, name);
      if (now != before) lines.push_back(absl::StrCat(name, " is ", now, ", and was ", before));
    }
  }
  return lines;
}

std::string Results::Describe() const {
  std::vector<std::string> parts;
  for (const Fields* fields : {&settings, &engine}) {
    for (const auto& [name, value] : *fields) {
      const std::string shown = llvm::StringRef(Show(*fields, name)).trim('"').str();
      if (shown.empty() || shown == "false") continue;
      parts.push_back(shown == "true" ? name : name + " " + shown);
    }
  }
  return absl::StrJoin(parts, ", ");
}

}  // namespace wavejit::cli::bench

#include "runtime/device/model.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/Support/JSON.h"
#include "specs/embedded.h"

namespace wavejit::device {
namespace {

Model ReadModel(const llvm::json::Object& row) {
  const auto number = [&](llvm::StringRef key) {
    return static_cast<uint32_t>(row.getInteger(key).value_or(0));
  };
  Model model = {.name = row.getString("name").value_or("").str(),
                 .target = *FindTarget(row.getString("target").value_or("").str()),
                 .device_id = number("device_id"),
                 .revision = number("revision"),
                 .family = number("family"),
                 .external_revision = number("external_revision"),
                 .compute_units = number("compute_units"),
                 .dies = number("dies"),
                 .shader_engines = number("shader_engines"),
                 .arrays_per_engine = number("arrays_per_engine"),
                 .simds_per_unit = number("simds_per_unit"),
                 .waves_per_simd = number("waves_per_simd"),
                 .clock_mhz = number("clock_mhz"),
                 .memory_gib = number("memory_gib"),
                 .memory_bus_bits = number("memory_bus_bits"),
                 .memory_mhz = number("memory_mhz"),
                 .l2_kib = number("l2_kib"),
                 .is_integrated = row.getBoolean("integrated").value_or(false)};
  for (const auto& [block, version] : *row.getObject("blocks")) {
    for (size_t i = 0; i < 3; ++i) {
      model.blocks[block.str()][i] = (*version.getAsArray())[i].getAsInteger().value_or(0);
    }
  }
  return model;
}

std::vector<Model> ReadModels() {
  const auto file = std::ranges::find(EmbeddedSpecs(), "specs/devices.json", &SpecFile::path);
  const llvm::json::Value rows = llvm::cantFail(llvm::json::parse(file->text));
  std::vector<Model> models;
  for (const llvm::json::Value& row : *rows.getAsArray()) {
    models.push_back(ReadModel(*row.getAsObject()));
  }
  return models;
}

const std::vector<Model>& Models() {
  static const auto& models = *new std::vector<Model>(ReadModels());
  return models;
}

}  // namespace

const Model& NearestModel(const Target& target) {
  const auto number = [](const Target& each) {
    return std::stoi(each.name.substr(3), nullptr, 16);
  };
  return *std::ranges::min_element(Models(), {}, [&](const Model& model) {
    return std::abs(number(*model.target) - number(target));
  });
}

Chip ChipOf(const Target& target) {
  // Each launch asks, and the search for the nearest is slow.
  const auto own = std::ranges::find(Models(), &target, &Model::target);
  const Model& model = own != Models().end() ? *own : NearestModel(target);
  return {model.compute_units, model.clock_mhz};
}

absl::StatusOr<const Model*> FindModel(std::string_view target) {
  std::string known;
  for (const Model& model : Models()) {
    if (model.target->name == target) return &model;
    absl::StrAppend(&known, known.empty() ? "" : ", ", model.target->name, " (", model.name, ")");
  }
  return absl::InvalidArgumentError(
      absl::StrCat("there is no device model for '", std::string(target), "'; supported: ", known));
}

}  // namespace wavejit::device

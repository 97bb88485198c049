#include "runtime/device/settings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace wavejit::device {
namespace {

constexpr const char* kName = "/wavejit-settings.json";

template <typename Self, typename Visit>
void VisitFields(Self& settings, Visit visit) {
  visit("target", settings.target);
  visit("gpus", settings.gpus);
  visit("threads", settings.threads);
  visit("tier", settings.tier);
  visit("added_mode", settings.added_mode);
  visit("max_instructions", settings.max_instructions);
  visit("summarizes", settings.summarizes);
  visit("checks", settings.checking.checks);
  visit("profiles", settings.checking.profiles);
  visit("trace_path", settings.checking.trace_path);
  visit("trace_file", settings.checking.trace_file);
  visit("trace_filter", settings.checking.trace_filter);
  visit("capture_folder", settings.capture_folder);
  visit("capture_kernel", settings.capture_kernel);
}

}  // namespace

absl::StatusOr<Settings> Settings::Read(const std::string& folder) {
  const auto refuse = [&](const std::string& cause) {
    return absl::InvalidArgumentError("cannot read " + folder + kName + ": " + cause);
  };
  const auto file = llvm::MemoryBuffer::getFile(folder + kName);
  if (!file) return refuse(file.getError().message());
  llvm::Expected<llvm::json::Value> value = llvm::json::parse((*file)->getBuffer());
  if (!value) return refuse(llvm::toString(value.takeError()));
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper fields(*value, root);
  Settings settings = {.folder = folder};
  bool whole = fields;
  VisitFields(settings, [&](llvm::StringLiteral name, auto& field) {
    whole = whole && fields.map(name, field);
    if constexpr (std::is_same_v<decltype(field), std::string&>) field = llvm::fromHex(field);
  });
  if (!whole) return refuse(llvm::toString(root.getError()));
  return settings;
}

absl::Status Settings::Write(const std::string& folder) const {
  llvm::json::Object fields;
  VisitFields(*this, [&](llvm::StringLiteral name, const auto& field) {
    // A path may be any bytes, but JSON holds only UTF-8.
    if constexpr (std::is_same_v<decltype(field), const std::string&>) {
      fields[name] = llvm::toHex(field);
    } else {
      fields[name] = field;
    }
  });
  return WriteFile(folder + kName, llvm::formatv("{0}", llvm::json::Value(std::move(fields))));
}

absl::Status WriteFile(const std::string& path, const std::string& text) {
  std::error_code error = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
  if (!error) {
    llvm::raw_fd_ostream file(path, error);
    if (!error) {
      file << text;
      file.close();
      error = file.error();
      file.clear_error();
    }
  }
  return error ? absl::InvalidArgumentError("cannot write " + path + ": " + error.message())
               : absl::OkStatus();
}

}  // namespace wavejit::device

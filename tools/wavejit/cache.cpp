#include <iostream>

#include "absl/strings/str_format.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/json.h"
#include "tools/wavejit/output_files.h"
#include "wavejit/inspect.hpp"

namespace wavejit::cli {
namespace {

constexpr int kCacheSchema = 1;
constexpr double kMib = 1 << 20;

constexpr const char* kCacheNotes =
    R"(WAVEJIT_CACHE_DIR moves the cache. WAVEJIT_CACHE_MIB sets its limit, and 0 turns it off.

Examples:
  wavejit cache
  wavejit cache clear)";

void Print(const CacheInfo& cache) {
  std::cout << absl::StreamFormat(
      "folder   %s\nentries  %d\nsize     %.1f MiB\nlimit    %.0f MiB%s\n",
      *cache->folder == '\0' ? "none; set WAVEJIT_CACHE_DIR" : cache->folder, cache->entries,
      cache->bytes / kMib, cache->limit_bytes / kMib,
      cache->limit_bytes == 0 ? " (the cache is off)" : "");
}

std::string Json(const CacheInfo& cache) {
  return JsonDocument(kCacheSchema, [&](llvm::json::OStream& json) {
    json.attribute("folder", AsUtf8(cache->folder));
    json.attribute("entries", cache->entries);
    json.attribute("bytes", cache->bytes);
    json.attribute("limit_bytes", cache->limit_bytes);
  });
}

class CacheCommand : public Command {
 public:
  Usage Declare() override {
    const Store store_action = [this](const std::string& action) {
      clear_ = clear_ || action == "clear";
      return action == "show" || action == "clear"
                 ? absl::OkStatus()
                 : BadInput("'", action, "' is not show or clear");
    };
    return {"cache",
            "Show or clear the disk cache of native code",
            {{"ACTION", "show|clear", "Default: show", store_action},
             {"--clear", "", "The same as clear", StoreFlag(clear_)},
             {"--json", "[PATH]", "Write JSON instead, by default to standard output",
              StoreText(json_path_)}},
            kCacheNotes};
  }

  absl::Status Execute() override {
    if (!json_path_.empty()) {
      WAVEJIT_RETURN_IF_ERROR(Within("--json", OutputFiles().Plan(json_path_)));
    }
    const CacheInfo before;
    if (clear_) ClearDiskCache();
    if (!json_path_.empty()) return OutputFiles::Write({{json_path_, Json(CacheInfo())}});
    if (clear_) {
      std::cout << absl::StreamFormat("removed %d entries, %.1f MiB, from %s\n", before->entries,
                                      before->bytes / kMib, before->folder);
    } else {
      Print(before);
    }
    return absl::OkStatus();
  }

 private:
  bool clear_ = false;
  std::string json_path_;
};

}  // namespace

std::unique_ptr<Command> NewCacheCommand() { return std::make_unique<CacheCommand>(); }

}  // namespace wavejit::cli

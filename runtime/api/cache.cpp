#include <utility>

#include "jit/engine/code_cache.h"
#include "runtime/api/boundary.h"
#include "wavejit/inspect.h"

namespace wavejit {
namespace {

struct OwnedCacheInfo : wavejit_cache_info {
  explicit OwnedCacheInfo(jit::CacheSummary summary)
      : wavejit_cache_info{nullptr, summary.entries, summary.bytes, summary.limit_bytes},
        path(std::move(summary.folder)) {
    folder = path.c_str();
  }

  std::string path;
};

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_cache_get_info(const wavejit_cache_info** info) {
  return wavejit::GuardNew(info, []() -> wavejit::New<wavejit::OwnedCacheInfo> {
    WAVEJIT_ASSIGN_OR_RETURN(auto summary, wavejit::jit::SummarizeCache());
    return std::make_unique<wavejit::OwnedCacheInfo>(std::move(summary));
  });
}

void wavejit_cache_info_destroy(const wavejit_cache_info* info) {
  delete static_cast<const wavejit::OwnedCacheInfo*>(info);
}

wavejit_status wavejit_cache_clear() { return wavejit::Guard(wavejit::jit::ClearCache); }

#include "lib/loader/source.h"
#include "runtime/api/boundary.h"
#include "runtime/api/info_array.h"
#include "wavejit/inspect.h"

namespace {

struct OwnedBundle : wavejit_bundle {
  std::vector<wavejit::BundledCode> code;
  wavejit::InfoArray<wavejit_bundled_code> described;
};

}  // namespace

wavejit_status wavejit_bundle_from_file(const char* path, const char* target,
                                        const wavejit_bundle** bundle) {
  return wavejit::GuardNew(bundle, [&]() -> wavejit::New<OwnedBundle> {
    WAVEJIT_REQUIRE(path);
    auto owned = std::make_unique<OwnedBundle>();
    WAVEJIT_ASSIGN_OR_RETURN(owned->code,
                             wavejit::UnbundleFile(path, target == nullptr ? "" : target));
    for (const wavejit::BundledCode& code : owned->code) {
      owned->described.Add({code.target_id.c_str(), code.elf.data(), code.elf.size()});
    }
    owned->count = owned->described.size();
    owned->entries = owned->described.data();
    return owned;
  });
}

void wavejit_bundle_destroy(const wavejit_bundle* bundle) {
  delete static_cast<const OwnedBundle*>(bundle);
}

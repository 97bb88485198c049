// RAII over inspect.h, which documents each call.
#ifndef WAVEJIT_INSPECT_HPP_
#define WAVEJIT_INSPECT_HPP_

#include <span>
#include <string>

#include "wavejit/inspect.h"
#include "wavejit/wavejit.hpp"

namespace wavejit {
inline namespace v1 {

class Isa : public detail::Handle<const wavejit_isa, wavejit_isa_destroy> {
 public:
  explicit Isa(const std::string& target, uint32_t wave_size = 0)
      : Handle(std::in_place, wavejit_isa_create, target.c_str(), wave_size) {}

  std::span<const wavejit_isa_instruction* const> instructions() const {
    return {get()->instructions, get()->count};
  }
};

class ReachableCode : public detail::Handle<const wavejit_listing, wavejit_listing_destroy> {
 public:
  explicit ReachableCode(const Code& code, const std::string& kernel = "")
      : Handle(std::in_place, wavejit_listing_from_entry, code.get(), detail::OrNull(kernel)) {}
  // Keeps only the first instruction of each mnemonic that is not exact.
  ReachableCode(const Code& code, const std::string& kernel, uint64_t& reached)
      : Handle(std::in_place, wavejit_listing_of_inexact, code.get(), detail::OrNull(kernel),
               &reached) {}

  std::span<const wavejit_instruction* const> instructions() const {
    return {get()->instructions, get()->count};
  }
};

class Bundle : public detail::Handle<const wavejit_bundle, wavejit_bundle_destroy> {
 public:
  explicit Bundle(const std::string& path, const std::string& target = "")
      : Handle(std::in_place, wavejit_bundle_from_file, path.c_str(), detail::OrNull(target)) {}

  std::span<const wavejit_bundled_code* const> entries() const {
    return {get()->entries, get()->count};
  }
};

class CacheInfo : public detail::Handle<const wavejit_cache_info, wavejit_cache_info_destroy> {
 public:
  CacheInfo() : Handle(std::in_place, wavejit_cache_get_info) {}
};

inline void ClearDiskCache() { detail::Check(wavejit_cache_clear()); }

}  // namespace v1
}  // namespace wavejit

#endif  // WAVEJIT_INSPECT_HPP_

#pragma once

#include <cstddef>
#include <deque>
#include <vector>

namespace wavejit {

// Structs that the C API shows as an array of pointers, so that each may gain fields.
template <typename Info>
class InfoArray {
 public:
  InfoArray() = default;
  InfoArray(const InfoArray&) = delete;
  InfoArray& operator=(const InfoArray&) = delete;

  void Add(const Info& info) { pointers_.push_back(&infos_.emplace_back(info)); }
  size_t size() const { return pointers_.size(); }
  const Info* const* data() const { return pointers_.data(); }

 private:
  std::deque<Info> infos_;
  std::vector<const Info*> pointers_;
};

}  // namespace wavejit

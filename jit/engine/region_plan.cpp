#include "jit/engine/region_plan.h"

#include <array>
#include <cstring>

namespace wavejit::jit {
namespace {

template <typename Plan, typename Visit>
void ForEachList(Plan& plan, Visit visit) {
  visit(plan.ranges);
  visit(plan.code);
  visit(plan.pieces_of_entries);
  visit(plan.starts);
  visit(plan.calls);
  visit(plan.constant_loads);
}

}  // namespace

std::string RegionPlan::Serialize() const {
  std::string bytes;
  const auto append = [&](const auto& list) {
    const size_t size = list.size() * sizeof list[0];
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
    bytes.append(reinterpret_cast<const char*>(list.data()), size);
  };
  append(std::array{sizes});
  ForEachList(*this, append);
  return bytes;
}

RegionPlan RegionPlan::Parse(std::string_view bytes) {
  const auto take = [&](auto& list) {
    size_t size = 0;
    std::memcpy(&size, bytes.data(), sizeof size);
    list.resize(size / sizeof list[0]);
    bytes.copy(reinterpret_cast<char*>(list.data()), size, sizeof size);
    bytes.remove_prefix(sizeof size + size);
  };
  std::vector<Sizes> header;
  take(header);
  RegionPlan plan = {header.front()};
  ForEachList(plan, take);
  return plan;
}

}  // namespace wavejit::jit

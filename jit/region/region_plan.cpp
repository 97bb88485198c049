#include "jit/region/region_plan.h"

#include <array>
#include <cstring>

namespace wavejit::jit {
namespace {

template <typename Region, typename Visit>
void ForEachList(Region& region, Visit visit) {
  visit(region.ranges);
  visit(region.code);
  visit(region.entries);
  visit(region.calls);
  visit(region.live_in.scalars);
  visit(region.live_in.vectors);
  visit(region.live_in.unnamed_scalars);
  visit(region.live_in.unnamed_vectors);
}

}  // namespace

std::string RegionPlan::Serialize() const {
  std::string bytes;
  const auto append = [&](const auto& list) {
    const size_t size = list.size() * sizeof list[0];
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
    bytes.append(reinterpret_cast<const char*>(list.data()), size);
  };
  const auto [shape, barriers] = live_in.shortcut_needs;
  append(std::array{root, shape.run, shape.lanes, shape.pieces, shape.id_register, shape.axis,
                    barriers, functions});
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
  RegionPlan region;
  std::vector<uint32_t> header;
  take(header);
  region.root = header[0];
  region.live_in.shortcut_needs = {{header[1], header[2], header[3], header[4], header[5]},
                                   header[6]};
  region.functions = header[7];
  ForEachList(region, take);
  return region;
}

}  // namespace wavejit::jit

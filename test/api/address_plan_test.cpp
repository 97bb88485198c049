#include "runtime/api/address_plan.h"

#include <algorithm>
#include <vector>

#include "test/catch.h"

namespace wavejit {
namespace {

TEST_CASE("a 32-bit index cannot reach from one buffer to another") {
  AddressPlan plan;
  std::vector<uint64_t> starts(1000);
  for (uint64_t& start : starts) start = ValueOf(plan.Reserve(4096));
  std::ranges::sort(starts);
  for (size_t i = 1; i < starts.size(); ++i) REQUIRE(starts[i] - starts[i - 1] > uint64_t{1} << 35);
  CHECK(plan.Nearest(starts[7] - 4) == starts[7]);
  CHECK(plan.Nearest(starts[7] + 5000) == starts[7]);
  CHECK_FALSE(plan.Nearest(0).has_value());
}

TEST_CASE("released addresses join up again") {
  constexpr uint64_t kMost = uint64_t{3} << 44;
  AddressPlan plan;
  const std::vector starts = {ValueOf(plan.Reserve(1)), ValueOf(plan.Reserve(0)),
                              ValueOf(plan.Reserve(1 << 20))};
  CHECK_THAT(ErrorOf(plan.Reserve(kMost)), HasText("out of memory"));
  for (const uint64_t start : starts) plan.Release(start);
  CHECK(plan.Reserve(kMost).ok());
}

}  // namespace
}  // namespace wavejit

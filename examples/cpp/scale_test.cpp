// Tests a kernel with Catch2, v2 or v3.
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif

#include <vector>
#include <wavejit/wavejit.hpp>

TEST_CASE("scale") {
  const auto code = wavejit::Code::FromBytes(
      "kernel void scale(global float* data, float by) { data[get_global_id(0)] *= by; }",
      WAVEJIT_LANGUAGE_OPENCL);
  const wavejit::Device device("gfx1100");
  const wavejit::Kernel scale(wavejit::Module(device, code));
  std::vector<float> data = {1, 2, 3, 4};

  SECTION("multiplies each element") {
    scale.Launch({.block = {4}}, {wavejit::InOut(data), wavejit::Value(2.5F)});
    CHECK(data == std::vector<float>{2.5, 5, 7.5, 10});
  }

  SECTION("faults with one work-item too many") {
    try {
      scale.Launch({.block = {5}}, {wavejit::InOut(data), wavejit::Value(2.5F)});
      FAIL("the overrun went unnoticed");
    } catch (const wavejit::Error& error) {
      REQUIRE(error.fault() != nullptr);
      CHECK(error.fault()->lane == 4U);
    }
  }
}

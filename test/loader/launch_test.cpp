// Expected layouts are those of AMDGPUUsage and of hsa_kernel_dispatch_packet_t.

#include "runtime/exec/kernel_launch.h"
#include "test/loader/fixtures.h"

namespace wavejit {
namespace {

constexpr uint64_t kImage = 0x10'0000;
constexpr uint64_t kMemory = 0x7'0000'0000;

using Bytes = std::vector<uint8_t>;

template <typename T>
Bytes Of(T value) {
  Bytes bytes(sizeof(T));
  std::memcpy(bytes.data(), &value, sizeof(T));
  return bytes;
}

const Bytes kPointer = Of(uint64_t{0x1234'0000'5678});
const std::vector<Bytes> kScaleArguments = {kPointer, kPointer, Of('b'), Of(1.5F), Of(int64_t{-9})};

absl::StatusOr<PreparedLaunch> Launch(const CodeObject& code, std::string_view kernel,
                                      const LaunchShape& shape, const std::vector<Bytes>& values) {
  const std::vector<ArgumentBytes> arguments(values.begin(), values.end());
  return PrepareLaunch(*code.target, *ValueOf(code.FindKernel(kernel)), kImage, shape, arguments,
                       kMemory);
}

template <typename T>
T Kernarg(const PreparedLaunch& launch, uint64_t offset) {
  return Read<T>(launch.memory, Read<uint64_t>(launch.memory, 40) - kMemory + offset);
}

// clang's options for the same source without wavejit's own get_global_id.
std::vector<std::string> PlainLibclc(const std::string& level) {
  return {level, "-DWAVEJIT_NO_PRELUDE"};
}

TEST_CASE("A launch writes the packet and the arguments") {
  const CodeObject code = ValueOf(LoadElf(SampleElf(GENERATE(4, 5, 6))));
  const PreparedLaunch launch =
      ValueOf(Launch(code, "scale", {{5, 6, 7}, {8, 4, 2}}, kScaleArguments));
  CHECK(launch.dispatch.entry == kImage + ValueOf(code.FindKernel("scale"))->entry_offset());
  CHECK(launch.dispatch.grid == std::array<uint64_t, 3>{40, 24, 14});
  CHECK(Read<std::array<uint16_t, 4>>(launch.memory, 2) == std::array<uint16_t, 4>{3, 8, 4, 2});
  CHECK(Read<std::array<uint32_t, 3>>(launch.memory, 12) == std::array<uint32_t, 3>{40, 24, 14});
  CHECK(Kernarg<uint64_t>(launch, 8) == 0x1234'0000'5678);
  CHECK(Kernarg<char>(launch, 16) == 'b');
  CHECK(Kernarg<float>(launch, 20) == 1.5F);
  CHECK(Kernarg<int64_t>(launch, 24) == -9);
}

TEST_CASE("Hidden arguments describe the grid") {
  const CodeObject code = ValueOf(LoadOpenCl(R"(kernel void k(global int* out) {
    constant int* hidden = (constant int*)__builtin_amdgcn_implicitarg_ptr();
    for (int i = 0; i < 17; ++i) out[i] = hidden[i];
  })"));
  const PreparedLaunch launch = ValueOf(Launch(code, "k", {{5, 6, 1}, {8, 4, 1}}, {kPointer}));
  CHECK(Kernarg<std::array<uint32_t, 3>>(launch, 8) == std::array<uint32_t, 3>{5, 6, 1});
  CHECK(Kernarg<std::array<uint16_t, 6>>(launch, 8 + 12) == std::array<uint16_t, 6>{8, 4, 1});
  CHECK(Kernarg<std::array<uint64_t, 3>>(launch, 8 + 40) == std::array<uint64_t, 3>{});
  CHECK(Kernarg<uint16_t>(launch, 8 + 64) == 2);
}

TEST_CASE("Kernels linked with libclc launch only once their layout is stated") {
  const std::string level = GENERATE("-O0", "-O1", "-O3");
  const Bytes elf = Compile(R"(
    __attribute__((noinline)) size_t id(uint d) { return get_global_id(d); }
    __attribute__((noinline)) size_t row(void) { return get_global_id(1); }
    kernel void x(global int* p) { p[get_global_id(0)] = 1; }
    kernel void z(global int* p) { p[get_global_id(2)] = 1; }
    kernel void sizes(global int* p) {
      p[get_global_id(0) + get_global_id(1) * get_global_size(0)] = get_num_groups(1);
    }
    kernel void dimensions(global int* p) { p[get_global_id(0)] = get_work_dim(); }
    kernel void only_dimensions(global int* p) { *p = get_work_dim(); }
    kernel void offset(global int* p) { p[get_global_id(0)] = get_global_offset(0); }
    kernel void call(global int* p) { p[row()] = 1; }
    kernel void call_with_dimension(global int* p) { p[id(0)] = id(1); }
    kernel void chosen(global int* p) { p[get_global_id(*p)] = 1; }
    kernel void chosen_by_lane(global int* p) { p[get_global_id(p[get_local_id(0)])] = 1; }
    )",
                            PlainLibclc(level));
  const CodeObject unstated = ValueOf(LoadElf(elf));
  const CodeObject libclc = ValueOf(LoadElf(elf, {.hidden_layout = HiddenLayout::kLibclc}));
  const CodeObject standard = ValueOf(LoadElf(elf, {.hidden_layout = HiddenLayout::kStandard}));
  using Words = std::array<uint32_t, 3>;
  for (const Kernel& kernel : unstated.kernels) {
    CAPTURE(level, kernel.name);
    const auto launch = [&](const CodeObject& code) {
      return Launch(code, kernel.name, {{5, 6, 7}, {8, 4, 2}}, {kPointer});
    };
    CHECK_THAT(ErrorOf(launch(unstated)), HasText("--hidden-arguments standard|libclc"));
    CHECK(Kernarg<Words>(ValueOf(launch(standard)), 8) == Words{5, 6, 7});
    CHECK(Kernarg<Words>(ValueOf(launch(libclc)), 8) == Words{3, 0, 0});
    if (kernel.name == "z" || kernel.name.starts_with("chosen")) {
      CHECK(Kernarg<uint32_t>(ValueOf(launch(libclc)), 8 + 12) == 0);
    }
  }
}

TEST_CASE("libclc's global id and clang's workgroup size work in one kernel") {
  const CodeObject code = ValueOf(LoadOpenCl(
      "kernel void k(global int* p) { p[get_global_id(0)] = __builtin_amdgcn_workgroup_size_x(); }",
      {.clang_options = PlainLibclc("-O3")}));
  const PreparedLaunch launch = ValueOf(Launch(code, "k", {{5, 6, 7}, {8, 4, 2}}, {kPointer}));
  CHECK(Kernarg<uint32_t>(launch, 8 + 4) == 0);
  CHECK(Kernarg<uint16_t>(launch, 8 + 12) == 8);
}

TEST_CASE("Local pointers follow the static and dynamic LDS, aligned") {
  const CodeObject code = ValueOf(LoadElf(SampleElf(5)));
  const auto launch = ValueOf(Launch(code, "tile", {{1, 1, 1}, {8, 8, 1}, 5}, {kPointer, Of(100)}));
  CHECK(Kernarg<uint32_t>(launch, 8) == 264);
  CHECK(launch.dispatch.lds_bytes == 364);
  CHECK_THAT(ErrorOf(Launch(code, "tile", {.block = {8, 8, 1}}, {kPointer, Of(65536)})),
             HasText("needs 65792 bytes of LDS, but gfx1100 has 65536"));
}

TEST_CASE("The descriptor decides the first registers") {
  const CodeObject code = ValueOf(LoadAssembly(FullAssembly(R"(
    .amdhsa_user_sgpr_dispatch_ptr 1
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_user_sgpr_count 13
    .amdhsa_system_sgpr_workgroup_id_z 1
    .amdhsa_system_vgpr_workitem_id 1
    .amdhsa_private_segment_fixed_size 40
    .amdhsa_wavefront_size32 1
    .amdhsa_float_round_mode_32 3
    .amdhsa_ieee_mode 0)")));
  const PreparedLaunch launch = ValueOf(Launch(code, "k", {}, {}));
  const EntryState& state = launch.dispatch.state;
  CHECK((state.sgprs[0] | uint64_t{state.sgprs[1]} << 32) == kMemory);
  CHECK((state.sgprs[2] | uint64_t{state.sgprs[3]} << 32) == Read<uint64_t>(launch.memory, 40));
  REQUIRE(state.group_ids.size() == 2);
  CHECK(state.group_ids[0].sgpr == 13);
  CHECK(state.group_ids[1].sgpr == 14);
  CHECK(state.group_ids[1].dimension == 2);
  CHECK(state.work_item_dimensions == 2);
  CHECK(state.vector_registers == 24);
  CHECK(state.mode == 0x1c3);
  CHECK(launch.dispatch.scratch_bytes == 40);
}

TEST_CASE("Bare code takes any arguments, each at its natural alignment") {
  const CodeObject code = ValueOf(LoadAssembly("s_endpgm", {.target = "gfx1100"}));
  const PreparedLaunch launch = ValueOf(Launch(code, "", {}, {Of('a'), Of(2), Of('c'), kPointer}));
  CHECK(Kernarg<int>(launch, 4) == 2);
  CHECK(Kernarg<char>(launch, 8) == 'c');
  CHECK(Kernarg<uint64_t>(launch, 16) == 0x1234'0000'5678);
  CHECK(launch.dispatch.state.group_ids.at(2).sgpr == 4);
  CHECK(launch.dispatch.state.mode == kDefaultMode);
}

TEST_CASE("Wrong arguments are refused with the kernel's name") {
  const CodeObject code = ValueOf(LoadElf(SampleElf(5)));
  CHECK(ErrorOf(Launch(code, "scale", {}, {kPointer})) ==
        "cannot launch kernel scale: it takes 5 arguments, but got 1");
  std::vector<Bytes> arguments = kScaleArguments;
  arguments[3] = Of(1.5);
  CHECK_THAT(ErrorOf(Launch(code, "scale", {}, arguments)),
             HasText("argument 3 (float factor) has 4 bytes, but got 8"));
  CHECK_THAT(ErrorOf(Launch(code, "tile", {.block = {8, 8, 1}}, {kPointer, kPointer})),
             HasText("__local pointer"));
  CHECK_THAT(ErrorOf(Launch(ValueOf(LoadOpenCl("kernel void k() {}")), "k", {}, {kPointer})),
             HasText("it takes 0 arguments"));
}

TEST_CASE("Impossible shapes are refused") {
  const CodeObject code = ValueOf(LoadElf(SampleElf(5)));
  const auto error = [&](const LaunchShape& shape) {
    return ErrorOf(Launch(code, "scale", shape, kScaleArguments));
  };
  CHECK(Launch(code, "scale", {.block = {16, 16, 1}}, kScaleArguments).ok());
  CHECK_THAT(error({.block = {16, 16, 2}}), HasText("16x16x2 is larger than the limit of 256"));
  CHECK_THAT(error({.block = {1U << 31, 1U << 31, 4}}), HasText("larger than the limit"));
  CHECK_THAT(error({.block = {1, 0, 1}}), HasText("workgroup of 1x0x1 is empty"));
  CHECK_THAT(error({.groups = {0, 1, 1}}), HasText("grid of 0x1x1 is empty"));
  CHECK_THAT(error({{1U << 24, 1, 1}, {256, 1, 1}}), HasText("work-items in one dimension"));
  CHECK_THAT(ErrorOf(Launch(code, "tile", {.block = {64, 1, 1}}, {kPointer, Of(4)})),
             HasText("requires a workgroup of 8x8x1, not 64x1x1"));
}

}  // namespace
}  // namespace wavejit

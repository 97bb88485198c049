#include <array>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "test/api/loaded.h"
#include "test/catch.h"
#include "wavejit/replay.hpp"

extern "C" wavejit_status LaunchFromC(const char* path, uint32_t* out, uint32_t count);

namespace wavejit {
namespace {

Error Thrown(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

TEST_CASE("a C program runs a kernel") {
  std::array<uint32_t, 3> out = {};
  REQUIRE(LaunchFromC(kStorePath, out.data(), out.size()) == WAVEJIT_OK);
  CHECK(out == std::array<uint32_t, 3>{100, 101, 102});
  CHECK(LaunchFromC("absent.s", out.data(), out.size()) == WAVEJIT_ERROR_INPUT);
  CHECK_THAT(wavejit_last_error(), HasText("absent.s"));
}

TEST_CASE_METHOD(Loaded, "buffers are allocated or registered, and passed at an offset") {
  const Buffer allocated(device, 16);
  const Buffer registered(device, std::span(data));
  add.Launch({.block = {2}}, {Pointer(allocated, 8), Value(7U)});
  add.Launch({.block = {64}}, {Pointer(registered), Value(3U)});
  add.Launch({.block = {64}}, {Value(registered.memory().address), Value(1U)});
  const auto words = Elements<uint32_t>(allocated.memory());
  CHECK(std::vector(words.begin(), words.end()) == std::vector<uint32_t>{0, 0, 7, 7});
  CHECK(AllAre(4));
  CHECK(module.statistics()->launches == 3);
}

TEST_CASE_METHOD(Loaded, "arrays that overlap on the host overlap on the device") {
  const Code code = Code::FromBytes("kernel void k(global int* a, global int* b) { *b = b - a; }",
                                    WAVEJIT_LANGUAGE_OPENCL,
                                    {.hidden_arguments = WAVEJIT_HIDDEN_ARGUMENTS_STANDARD});
  const std::span all(data);
  Kernel(Module(device, code)).Launch({}, {In(all.first(8)), InOut(all.subspan(5, 8))});
  CHECK(data[5] == 5);
}

TEST_CASE("a captured launch gives the results that it had") {
  const Replay replay("test/cli/version_1.launch");
  CHECK(replay.Compare().pages == 1);
  CHECK(replay.Run().wave_instructions == replay.info().wave_instructions);
  CHECK(replay.Compare().pages == 0);
  CHECK(Elements<uint32_t>(replay.Memory(replay.info().arguments[1]->value, 16))[3] == 0x3333);
}

TEST_CASE_METHOD(Loaded, "a fault says where, and the device stays usable") {
  std::vector<uint32_t> too_short(37);
  const Error error = Thrown([&] { add.Launch({.block = {38}}, {InOut(too_short), Value(1U)}); });
  CHECK(error.status() == WAVEJIT_ERROR_FAULT);
  REQUIRE(error.fault() != nullptr);
  CHECK(error.fault()->kernel == "add");
  CHECK_THAT(error.fault()->instruction, HasText("global_load_b32"));
  CHECK(error.fault()->wave == 1);
  CHECK(error.fault()->lane == 5U);
  CHECK(error.fault()->argument == 0U);
  Add(2);
  CHECK(AllAre(2));
}

TEST_CASE_METHOD(Loaded, "read-only and freed memory are faults") {
  CHECK_THAT(Thrown([&] { add.Launch({}, {In(data), Value(1U)}); }).what(), HasText("read-only"));
  uint64_t address = 0;
  {
    const Buffer freed(device, std::span(data));
    address = freed.memory().address;
    add.Launch({}, {Value(address), Value(0U)});
  }
  CHECK(Thrown([&] { add.Launch({}, {Value(address), Value(1U)}); }).fault() != nullptr);
  CHECK(AllAre(0));
}

TEST_CASE_METHOD(Loaded, "bad input is an error that names it") {
  const auto refusal = [&](const std::vector<wavejit_argument>& arguments) -> std::string {
    const Error error = Thrown([&] { add.Launch({}, arguments); });
    CHECK(error.status() == WAVEJIT_ERROR_INPUT);
    CHECK(error.fault() == nullptr);
    return error.what();
  };
  const Buffer own(device, 4);
  const Buffer foreign(Device("gfx1100"), 4);
  CHECK_THAT(refusal({Pointer(own)}), HasText("takes 2 arguments"));
  CHECK_THAT(refusal({Pointer(own), Value(1.0)}), HasText("4 bytes"));
  CHECK_THAT(refusal({Pointer(own, 5), Value(1U)}), HasText("offset 5"));
  CHECK_THAT(refusal({Pointer(foreign), Value(1U)}), HasText("another device"));
  CHECK_THAT(refusal({{WAVEJIT_ARGUMENT_HOST, nullptr, 4}, Value(1U)}), HasText("null"));
  CHECK_THAT(Thrown([] { return Device("gfx1"); }).what(), HasText("gfx1100"));
  CHECK(Thrown([&] { return Buffer(device, SIZE_MAX); }).status() == WAVEJIT_ERROR_OUT_OF_MEMORY);

  CHECK(wavejit_launch(add.get(), nullptr, nullptr, 0, nullptr) == WAVEJIT_ERROR_INPUT);
  CHECK_THAT(wavejit_last_error(), HasText("'options' is null"));
  wavejit_module* never = module.get();
  CHECK(wavejit_module_load(nullptr, Compiled().get(), &never) == WAVEJIT_ERROR_INPUT);
  CHECK(never == nullptr);
}

TEST_CASE_METHOD(Loaded, "options from an older or a newer header") {
  struct {
    wavejit_launch_options known = LaunchOptions{.max_instructions = 1}.ToC();
    uint64_t newer = 0;
  } options;
  const uint32_t amount = 1;
  const std::array arguments = {InOut(data), Value(amount)};
  const auto launch = [&](size_t struct_size) {
    options.known.struct_size = struct_size;
    return wavejit_launch(add.get(), &options.known, arguments.data(), arguments.size(), nullptr);
  };
  CHECK(launch(offsetof(wavejit_launch_options, max_instructions)) == WAVEJIT_OK);
  CHECK(launch(sizeof options) == WAVEJIT_ERROR_FAULT);
  CHECK(launch(0) == WAVEJIT_ERROR_INPUT);
  options.newer = 1;
  CHECK(launch(sizeof options) == WAVEJIT_ERROR_INPUT);
}

TEST_CASE_METHOD(Loaded, "each module has its own globals") {
  const auto total = [](const Module& of) { return Elements<uint32_t>(of.Global("total"))[0]; };
  const Module other(device, Compiled());
  Kernel(module, "count").Launch({}, {Value(2U)});
  CHECK(total(module) == 7);
  CHECK(total(other) == 5);
  module.Reset();
  CHECK(total(module) == 5);
}

TEST_CASE_METHOD(Loaded, "new code at a reused address is translated anew") {
  Kernel(Module(device, Compiled()), "add").Launch({}, {InOut(data), Value(1U)});
  Kernel(Module(device, Code::FromFile(kStorePath))).Launch({}, {InOut(data)});
  CHECK(data[0] == 100);
}

TEST_CASE_METHOD(Loaded, "another thread cancels an endless kernel") {
  const Control control;
  const std::jthread canceller([&] {
    while (std::atomic_ref(data[0]) == 0) std::this_thread::yield();
    control.Cancel();
  });
  const Kernel spin(module, "spin");
  CHECK(Thrown([&] { spin.Launch({.control = &control}, {InOut(data)}); }).status() ==
        WAVEJIT_ERROR_CANCELLED);
  CHECK(control.progress().finished == 0);
  CHECK(control.progress().total == 1);
}

TEST_CASE_METHOD(Loaded, "threads share one device and use their own") {
  const auto work = [&] {
    Loaded own;
    for (int i = 0; i < 50; ++i) {
      own.Add(1);
      Add(1);
    }
    return own.AllAre(50);
  };
  auto other = std::async(std::launch::async, work);
  CHECK(work());
  CHECK(other.get());
  CHECK(AllAre(100));
}

TEST_CASE_METHOD(Loaded, "a wave is stepped and changed") {
  Wave wave(Kernel(Module(device, Code::FromFile(kStorePath))), {.block = {2}}, {InOut(data)});
  const uint64_t entry = wave.state().pc;
  for (int i = 0; i < 3; ++i) REQUIRE(wave.Step() == WAVEJIT_STEP_CONTINUE);
  const wavejit_wave_state state = wave.state();
  CHECK(state.pc == entry + 20);
  CHECK(state.vgprs[1] == 101);
  state.vgprs[1] = 9;
  for (int i = 0; i < 2; ++i) REQUIRE(wave.Step() == WAVEJIT_STEP_CONTINUE);
  CHECK(wave.Step() == WAVEJIT_STEP_ENDED);
  CHECK(data[0] == 100);
  CHECK(data[1] == 9);
}

TEST_CASE("a launch takes host pointers, names and a place for text") {
  const Device device("gfx942");
  CHECK(std::string(device.properties().model) == "MI300X");
  const Code code = Code::FromBytes(
      R"(kernel void follow(global ulong* table, uint i) { printf("%d", ((global int*)*table)[i]); })",
      WAVEJIT_LANGUAGE_OPENCL, {"gfx942"});
  const Kernel follow{Module(device, code)};
  std::vector<int> numbers = {5, -7};
  std::vector<int*> table = {numbers.data()};
  std::string text;
  LaunchOptions options = {.print = [&](const char* more) { text += more; },
                           .argument_names = {"rows", "index"},
                           .more_memory = {InOut(numbers)},
                           .at_host_addresses = true};
  follow.Launch(options, {InOut(table), Value(1U)});
  CHECK(text == "-7");
  options.at_host_addresses = false;
  CHECK_THROWS_WITH(follow.Launch(options, {InOut(table), Value(1U)}), HasText("out-of-bounds"));
  table.clear();
  CHECK_THROWS_WITH(follow.Launch(options, {InOut(table), Value(1U)}), HasText("'rows'"));
}

}  // namespace
}  // namespace wavejit

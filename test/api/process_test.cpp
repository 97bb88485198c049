// The library as a guest in someone else's process.
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <thread>

#include "test/api/loaded.h"
#include "test/catch.h"

namespace wavejit {
namespace {

// The wait status of a child that exits with 0 if the check holds. One that hangs gets SIGALRM.
int StatusOfChild(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit([&]() noexcept { return check() ? 0 : 1; }());
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

std::jthread Repeating(auto action) {
  return std::jthread([action](const std::stop_token& stop) {
    while (!stop.stop_requested()) action();
  });
}

TEST_CASE_METHOD(Loaded, "descendants use and destroy a device that has threads") {
  auto own = std::make_unique<Loaded>();
  own->Add(1);
  const auto in_grandchild = [&] {
    own->Add(1);
    return own->AllAre(3);
  };
  CHECK(StatusOfChild([&] {
          own->Add(1);
          return StatusOfChild(in_grandchild) == 0;
        }) == 0);
  CHECK(StatusOfChild([&] {
          own.reset();
          Add(1);
          return AllAre(1);
        }) == 0);
  own->Add(4);
  CHECK(own->AllAre(5));
}

TEST_CASE_METHOD(Loaded, "a child uses a device on which its parent runs an endless kernel") {
  const Control control;
  std::array<uint32_t, 1> started = {};
  const std::jthread spinner([&] {
    const auto options = LaunchOptions{.groups = {2}, .threads = 2, .control = &control}.ToC();
    const wavejit_argument argument = InOut(started);
    wavejit_launch(Kernel(module, "spin").get(), &options, &argument, 1, nullptr);
  });
  while (std::atomic_ref(started[0]) == 0) std::this_thread::yield();
  const std::jthread waiter([&] { const Buffer waits_to_be_freed(device, 4); });
  for (int i = 0; i < 3; ++i) {
    CHECK(StatusOfChild([&] {
            Add(1);
            return AllAre(1);
          }) == 0);
  }
  control.Cancel();
}

TEST_CASE_METHOD(Loaded, "a child works when its parent's threads are launching and translating") {
  Add(0);
  const std::jthread launcher = Repeating([&] {
    const Buffer buffer(device, 256);
    add.Launch({.groups = {2}, .block = {32}, .threads = 2}, {Pointer(buffer), Value(1U)});
  });
  const auto load_and_store = [&] {
    std::array<uint32_t, 1> out = {};
    Kernel(Module(device, Code::FromFile(kStorePath))).Launch({}, {InOut(out)});
    return out[0] == 100;
  };
  const std::jthread loader = Repeating(load_and_store);
  const std::jthread explainer =
      Repeating([] { return Listing("v_xor_b32 v0, v1, v2", "gfx1100").Explain(0); });
  for (int i = 0; i < 20; ++i) {
    REQUIRE(StatusOfChild([&] {
              Add(1);
              return AllAre(1) && load_and_store();
            }) == 0);
  }
}

TEST_CASE_METHOD(Loaded, "launches, loads and devices give their memory back") {
  const auto heap_after = [&](int rounds) {
    for (int i = 0; i < rounds; ++i) {
      const Device own("gfx1100");
      Kernel(Module(own, Code::FromFile(kStorePath))).Launch({}, {InOut(data)});
      Kernel(Module(device, Compiled()), "add").Launch({}, {InOut(data), Value(1U)});
      for (int j = 0; j < 20; ++j)
        add.Launch({.tier = WAVEJIT_TIER_PATTERNS}, {InOut(data), Value(1U)});
    }
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  };
  const size_t warm = heap_after(50);
  // One smallest allocation lost in each round would be twice the allowance.
  constexpr int kRounds = 1000;
  CHECK(heap_after(kRounds) < warm + (size_t{kRounds} * 16));
}

// Calls the function once for each pointer in `required`, with that one null.
template <typename... Parameters>
void CheckNulls(wavejit_status (*function)(Parameters...), std::initializer_list<size_t> required,
                std::type_identity_t<Parameters>... arguments) {
  for (const size_t nulled : required) {
    size_t index = 0;
    const std::tuple<Parameters...> given{(index++ == nulled ? Parameters{} : arguments)...};
    CAPTURE(nulled, __PRETTY_FUNCTION__);
    CHECK(std::apply(function, given) == WAVEJIT_ERROR_INPUT);
    CHECK_THAT(wavejit_last_error(), HasText("is null"));
  }
}

// Somewhere for a result to go.
struct Out {
  template <typename T>
  operator T*() const {  // NOLINT(google-explicit-constructor,misc-explicit-constructor)
    static T result;
    return &result;
  }
};

TEST_CASE_METHOD(Loaded, "each null argument is an error, and destroying null does nothing") {
  const wavejit_code* code = Compiled().get();
  const Listing listing(Compiled());
  const Buffer buffer(device, 4);
  const Control control;
  const wavejit_launch_options options = LaunchOptions{}.ToC();
  const uint32_t amount = 1;
  const std::vector arguments = {InOut(data), Value(amount)};
  Wave wave(add, {}, arguments);
  wavejit_wave_state state = wave.state();
  const Out out;

  CheckNulls(wavejit_engine_get_info, {0}, out);
  CheckNulls(wavejit_code_from_file, {0, 2}, kStorePath, nullptr, out);
  CheckNulls(wavejit_code_from_bytes, {0, 4}, "x", 1, WAVEJIT_LANGUAGE_ASSEMBLY, nullptr, out);
  CheckNulls(wavejit_code_get_info, {0, 1}, code, out);
  CheckNulls(wavejit_code_find_kernel, {0, 2}, code, "add", out);
  CheckNulls(wavejit_listing_from_code, {0, 2}, code, "add", out);
  CheckNulls(wavejit_listing_from_text, {0, 1, 3}, "s_nop 0", "gfx1100", 0, out);
  CheckNulls(wavejit_listing_explain, {0, 2}, listing.get(), 0, out);
  CheckNulls(wavejit_code_explain, {0, 3}, code, "add", nullptr, out);
  CheckNulls(wavejit_device_create, {0, 1}, "gfx1100", out);
  CheckNulls(wavejit_buffer_allocate, {0, 2}, device.get(), 4, out);
  CheckNulls(wavejit_buffer_register, {0, 1, 4}, device.get(), data.data(), 4, 0, out);
  CheckNulls(wavejit_buffer_get_memory, {0, 1}, buffer.get(), out);
  CheckNulls(wavejit_module_load, {0, 1, 2}, device.get(), code, out);
  CheckNulls(wavejit_module_reset, {0}, module.get());
  CheckNulls(wavejit_module_find_global, {0, 1, 2}, module.get(), "total", out);
  CheckNulls(wavejit_module_get_statistics, {0, 1}, module.get(), out);
  CheckNulls(wavejit_kernel_create, {0, 2}, module.get(), "add", out);
  CheckNulls(wavejit_kernel_get_info, {0, 1}, add.get(), out);
  CheckNulls(wavejit_control_create, {0}, out);
  CheckNulls(wavejit_control_cancel, {0}, control.get());
  CheckNulls(wavejit_control_get_progress, {0, 1, 2}, control.get(), out, out);
  CheckNulls(wavejit_launch, {0, 1, 2}, add.get(), &options, arguments.data(), 2, nullptr);
  CheckNulls(wavejit_wave_create, {0, 1, 2, 4}, add.get(), &options, arguments.data(), 2, out);
  CheckNulls(wavejit_wave_step, {0, 1}, wave.get(), out);
  CheckNulls(wavejit_wave_get_state, {0, 1}, wave.get(), &state);
  CheckNulls(wavejit_wave_set_state, {0, 1}, wave.get(), &state);
  const uint32_t endpgm = 0xbfb00000;
  const wavejit_bare_launch bare = {sizeof bare, "gfx1100", &endpgm, 4, {1, 1, 1}, {1, 1, 1}};
  CheckNulls(wavejit_bare_run, {0}, &bare);
  CheckNulls(wavejit_bare_wave_create, {0, 1}, &bare, out);
  const wavejit_compare_options compare = {sizeof compare, "libwavejit_remu.so"};
  CheckNulls(wavejit_wave_compare, {0, 1, 2}, wave.get(), &compare, out);

  [](auto... destroy) {
    (destroy(nullptr), ...);
  }(wavejit_code_destroy, wavejit_listing_destroy, wavejit_explanation_destroy,
    wavejit_device_destroy, wavejit_buffer_destroy, wavejit_module_destroy, wavejit_kernel_destroy,
    wavejit_statistics_destroy, wavejit_control_destroy, wavejit_wave_destroy,
    wavejit_comparison_destroy);
  Add(1);
  CHECK(AllAre(1));
}

}  // namespace
}  // namespace wavejit

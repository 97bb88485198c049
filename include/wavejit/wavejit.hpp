// RAII over wavejit.h, which documents each call. Failures are thrown as wavejit::Error.
//
//   const auto code = wavejit::Code::FromFile("scale.cl");
//   const wavejit::Device device(code.info().target);
//   const wavejit::Kernel scale(wavejit::Module(device, code), "scale");
//   std::vector<float> data(256, 1.0F);
//   scale.Launch({.groups = {4}, .block = {64}}, {wavejit::InOut(data), wavejit::Value(2.0F)});
#ifndef WAVEJIT_WAVEJIT_HPP_
#define WAVEJIT_WAVEJIT_HPP_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "wavejit/wavejit.h"

namespace wavejit {
inline namespace v1 {

// A copy of wavejit_fault.
struct Fault {
  std::string kind;
  std::string kernel;
  std::string instruction;
  std::string cause;
  uint64_t pc;
  uint64_t entry;
  std::array<uint32_t, 3> workgroup;
  uint32_t wave;
  std::optional<uint32_t> lane;
  std::optional<size_t> argument;
  std::optional<uint64_t> address;
};

// This thread's last error.
class Error : public std::runtime_error {
 public:
  explicit Error(wavejit_status status) : runtime_error(wavejit_last_error()), status_(status) {
    const wavejit_fault* last = wavejit_last_fault();
    if (last == nullptr) return;
    auto fault = std::make_shared<Fault>(Fault{last->kind,
                                               last->kernel,
                                               last->instruction,
                                               last->cause,
                                               last->pc,
                                               last->entry,
                                               std::to_array(last->workgroup),
                                               last->wave,
                                               {},
                                               {},
                                               {}});
    if (last->lane >= 0) fault->lane = last->lane;
    if (last->argument >= 0) fault->argument = last->argument;
    if (last->has_address != 0) fault->address = last->address;
    fault_ = std::move(fault);
  }

  wavejit_status status() const { return status_; }
  // Null unless a kernel was stopped.
  const Fault* fault() const { return fault_.get(); }

 private:
  wavejit_status status_;
  std::shared_ptr<const Fault> fault_;
};

namespace detail {

inline void Check(wavejit_status status) {
  if (status != WAVEJIT_OK) throw Error(status);
}

// Calls a function whose last parameter receives its result.
template <typename Result, typename Function, typename... Arguments>
Result Get(Function function, Arguments... arguments) {
  Result result = {};
  Check(function(arguments..., &result));
  return result;
}

inline const char* OrNull(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

// Owns a C handle. It can be moved but not copied.
template <typename T, void (*Destroy)(T*)>
class Handle {
 public:
  explicit Handle(T* handle) : handle_(handle, Destroy) {}
  T* get() const { return handle_.get(); }
  T* operator->() const { return get(); }

 protected:
  template <typename Function, typename... Arguments>
  Handle(std::in_place_t /*tag*/, Function create, Arguments... arguments)
      : Handle(Get<T*>(create, arguments...)) {}

 private:
  std::unique_ptr<T, void (*)(T*)> handle_;
};

}  // namespace detail

inline const wavejit_engine_info& EngineInfo() {
  return *detail::Get<const wavejit_engine_info*>(wavejit_engine_get_info);
}

struct CodeOptions {
  std::string target = {};
  uint32_t wave_size = 0;
  std::vector<std::string> clang_options = {};
  std::string kernel = {};
  wavejit_hidden_arguments hidden_arguments = WAVEJIT_HIDDEN_ARGUMENTS_UNSTATED;
};

class Code : public detail::Handle<wavejit_code, wavejit_code_destroy> {
 public:
  static Code FromFile(const std::string& path, const CodeOptions& options = {}) {
    return Create(options, wavejit_code_from_file, path.c_str());
  }
  static Code FromBytes(std::string_view bytes, wavejit_language language,
                        const CodeOptions& options = {}) {
    return Create(options, wavejit_code_from_bytes, bytes.data(), bytes.size(), language);
  }

  const wavejit_code_info& info() const {
    return *detail::Get<const wavejit_code_info*>(wavejit_code_get_info, get());
  }
  std::span<const wavejit_kernel_info* const> kernels() const {
    return {info().kernels, info().kernel_count};
  }
  const wavejit_kernel_info& Find(const std::string& kernel) const {
    return *detail::Get<const wavejit_kernel_info*>(wavejit_code_find_kernel, get(),
                                                    detail::OrNull(kernel));
  }
  std::span<const wavejit_global_info* const> globals() const {
    return {info().globals, info().global_count};
  }

 private:
  using Handle::Handle;

  template <typename Function, typename... Arguments>
  static Code Create(const CodeOptions& options, Function create, Arguments... arguments) {
    std::vector<const char*> words;
    words.reserve(options.clang_options.size());
    for (const std::string& word : options.clang_options) words.push_back(word.c_str());
    const wavejit_code_options plain = {
        sizeof plain, detail::OrNull(options.target), options.wave_size,       words.size(),
        words.data(), detail::OrNull(options.kernel), options.hidden_arguments};
    return Code(detail::Get<wavejit_code*>(create, arguments..., &plain));
  }
};

using Explanation = detail::Handle<const wavejit_explanation, wavejit_explanation_destroy>;

class Listing : public detail::Handle<const wavejit_listing, wavejit_listing_destroy> {
 public:
  explicit Listing(const Code& code, const std::string& function = "")
      : Handle(std::in_place, wavejit_listing_from_code, code.get(), detail::OrNull(function)) {}
  Listing(const std::string& text, const std::string& target, uint32_t wave_size = 0)
      : Handle(std::in_place, wavejit_listing_from_text, text.c_str(), target.c_str(), wave_size) {}

  std::span<const wavejit_instruction* const> instructions() const {
    return {get()->instructions, get()->count};
  }
  Explanation Explain(size_t index) const {
    return Explanation(
        detail::Get<const wavejit_explanation*>(wavejit_listing_explain, get(), index));
  }
};

class Device : public detail::Handle<wavejit_device, wavejit_device_destroy> {
 public:
  explicit Device(const std::string& target)
      : Handle(std::in_place, wavejit_device_create, target.c_str()) {}

  wavejit_device_properties properties() const {
    wavejit_device_properties properties = {};
    properties.struct_size = sizeof properties;
    detail::Check(wavejit_device_get_properties(get(), &properties));
    return properties;
  }
};

// The host's view of GPU memory.
template <typename T = uint8_t>
std::span<T> Elements(const wavejit_memory& memory) {
  return {static_cast<T*>(memory.host), memory.size / sizeof(T)};
}

class Buffer : public detail::Handle<wavejit_buffer, wavejit_buffer_destroy> {
 public:
  // Allocates zeroed bytes.
  Buffer(const Device& device, size_t size)
      : Handle(std::in_place, wavejit_buffer_allocate, device.get(), size) {}
  // Registers the caller's memory, as read-only if T is const.
  template <typename T, size_t Extent>
  Buffer(const Device& device, std::span<T, Extent> host)
      : Handle(std::in_place, wavejit_buffer_register, device.get(),
               const_cast<std::remove_const_t<T>*>(host.data()), host.size_bytes(),
               std::is_const_v<T> ? uint32_t{WAVEJIT_READ_ONLY} : 0U) {}

  wavejit_memory memory() const {
    return detail::Get<wavejit_memory>(wavejit_buffer_get_memory, get());
  }
};

using Statistics = detail::Handle<const wavejit_statistics, wavejit_statistics_destroy>;

class Module : public detail::Handle<wavejit_module, wavejit_module_destroy> {
 public:
  Module(const Device& device, const Code& code)
      : Handle(std::in_place, wavejit_module_load, device.get(), code.get()) {}

  void Reset() const { detail::Check(wavejit_module_reset(get())); }
  wavejit_memory Global(const std::string& name) const {
    return detail::Get<wavejit_memory>(wavejit_module_find_global, get(), name.c_str());
  }
  Statistics statistics() const {
    return Statistics(detail::Get<const wavejit_statistics*>(wavejit_module_get_statistics, get()));
  }
};

class Control : public detail::Handle<wavejit_control, wavejit_control_destroy> {
 public:
  struct Progress {
    uint64_t finished;
    uint64_t total;
  };

  Control() : Handle(std::in_place, wavejit_control_create) {}

  void Cancel() const { detail::Check(wavejit_control_cancel(get())); }
  Progress progress() const {
    Progress groups = {};
    detail::Check(wavejit_control_get_progress(get(), &groups.finished, &groups.total));
    return groups;
  }
};

// An argument refers to what it was made from, so make a temporary's within the call that uses it.
template <typename T>
  requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>)
wavejit_argument Value(const T& value) {
  return {WAVEJIT_ARGUMENT_VALUE, &value, sizeof value};
}
inline wavejit_argument Pointer(const Buffer& buffer, size_t offset = 0) {
  return {WAVEJIT_ARGUMENT_BUFFER, buffer.get(), offset};
}
inline wavejit_argument Local(size_t bytes) { return {WAVEJIT_ARGUMENT_LOCAL, nullptr, bytes}; }
wavejit_argument In(const std::ranges::contiguous_range auto& host) {
  return {WAVEJIT_ARGUMENT_HOST_READ_ONLY, std::data(host), std::span(host).size_bytes()};
}
wavejit_argument InOut(std::ranges::contiguous_range auto&& host) {
  const auto bytes = std::as_writable_bytes(std::span(host));
  return {WAVEJIT_ARGUMENT_HOST, bytes.data(), bytes.size()};
}

struct Extent {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;
};

class Stages : public detail::Handle<const wavejit_stages, wavejit_stages_destroy> {
 public:
  explicit Stages(const Code& code, const std::string& kernel = "",
                  const std::optional<Extent>& block = {})
      : Handle(std::in_place, wavejit_code_explain, code.get(), detail::OrNull(kernel),
               block ? std::array{block->x, block->y, block->z}.data() : nullptr) {}

  std::span<const wavejit_stage* const> all() const { return {get()->stages, get()->count}; }
};

using CheckerReport = detail::Handle<const wavejit_checker_report, wavejit_checker_report_destroy>;

struct CheckerOptions {
  uint32_t checks = 0;
  bool profiles = false;
  std::string trace_path = {};
  std::string trace_filter = {};
  std::string suppress_path = {};
};

class Checker : public detail::Handle<wavejit_checker, wavejit_checker_destroy> {
 public:
  explicit Checker(const CheckerOptions& options)
      : Checker(
            wavejit_checker_options{sizeof(wavejit_checker_options), options.checks,
                                    options.profiles ? 1U : 0U, detail::OrNull(options.trace_path),
                                    detail::OrNull(options.trace_filter),
                                    detail::OrNull(options.suppress_path)},
            0) {}

  void Merge(const std::string& json) const {
    detail::Check(wavejit_checker_merge(get(), json.c_str()));
  }
  CheckerReport report() const {
    return CheckerReport(
        detail::Get<const wavejit_checker_report*>(wavejit_checker_get_report, get()));
  }
  std::string page() const {
    return detail::Handle<const wavejit_page, wavejit_page_destroy>(
               detail::Get<const wavejit_page*>(wavejit_checker_get_page, get()))
        ->html;
  }

 private:
  Checker(const wavejit_checker_options& plain, int /*tag*/)
      : Handle(std::in_place, wavejit_checker_create, &plain) {}
};

struct LaunchOptions {
  Extent groups = {};
  Extent block = {};
  uint32_t lds_bytes = 0;
  uint32_t threads = 0;
  wavejit_tier tier = WAVEJIT_TIER_AUTO;
  uint32_t dimensions = 0;
  uint64_t max_instructions = 0;
  const Control* control = nullptr;
  const Checker* checker = nullptr;
  bool private_memory = false;
  std::function<void(const char* text)> print = {};  // Without one, text goes to standard output.
  std::vector<const char*> argument_names = {};
  std::vector<wavejit_argument> more_memory = {};
  bool at_host_addresses = false;
  wavejit_matrix matrix = WAVEJIT_MATRIX_EXACT;
  Extent cluster = {0, 0, 0};

  // It refers to this object.
  wavejit_launch_options ToC() const {
    const auto call = [](void* self, const char* text) {
      static_cast<LaunchOptions*>(self)->print(text);
    };
    return {.struct_size = sizeof(wavejit_launch_options),
            .groups = {groups.x, groups.y, groups.z},
            .block = {block.x, block.y, block.z},
            .lds_bytes = lds_bytes,
            .threads = threads,
            .tier = tier,
            .dimensions = dimensions,
            .max_instructions = max_instructions,
            .control = control == nullptr ? nullptr : control->get(),
            .checker = checker == nullptr ? nullptr : checker->get(),
            .private_memory = private_memory ? 1U : 0U,
            .print = print ? +call : nullptr,
            .print_context = const_cast<LaunchOptions*>(this),
            .argument_names = argument_names.empty() ? nullptr : argument_names.data(),
            .more_memory = more_memory.data(),
            .more_memory_count = more_memory.size(),
            .at_host_addresses = at_host_addresses ? 1U : 0U,
            .matrix = matrix,
            .cluster = {cluster.x, cluster.y, cluster.z}};
  }
};

class Kernel : public detail::Handle<wavejit_kernel, wavejit_kernel_destroy> {
 public:
  explicit Kernel(const Module& module, const std::string& name = "")
      : Handle(std::in_place, wavejit_kernel_create, module.get(), detail::OrNull(name)) {}

  const wavejit_kernel_info& info() const {
    return *detail::Get<const wavejit_kernel_info*>(wavejit_kernel_get_info, get());
  }
  // NOLINTNEXTLINE(modernize-use-nodiscard): most callers want only the kernel's effects.
  wavejit_launch_result Launch(const LaunchOptions& options,
                               const std::vector<wavejit_argument>& arguments) const {
    const wavejit_launch_options plain = options.ToC();
    wavejit_launch_result result = {};
    result.struct_size = sizeof result;
    detail::Check(wavejit_launch(get(), &plain, arguments.data(), arguments.size(), &result));
    return result;
  }
};

inline void RunBare(const wavejit_bare_launch& launch) { detail::Check(wavejit_bare_run(&launch)); }

using Comparison = detail::Handle<const wavejit_comparison, wavejit_comparison_destroy>;

class Wave : public detail::Handle<wavejit_wave, wavejit_wave_destroy> {
 public:
  Wave(const Kernel& kernel, const LaunchOptions& options,
       const std::vector<wavejit_argument>& arguments)
      : Wave(kernel.get(), options.ToC(), arguments) {}
  explicit Wave(const wavejit_bare_launch& launch)
      : Handle(std::in_place, wavejit_bare_wave_create, &launch) {}

  Comparison Compare(const std::string& library, uint64_t max_instructions = 0,
                     const Control* control = nullptr) {
    const wavejit_compare_options options = {sizeof options, library.c_str(), max_instructions,
                                             control == nullptr ? nullptr : control->get()};
    return Comparison(
        detail::Get<const wavejit_comparison*>(wavejit_wave_compare, get(), &options));
  }
  wavejit_step Step() { return detail::Get<wavejit_step>(wavejit_wave_step, get()); }
  wavejit_wave_state state() {
    wavejit_wave_state state = {};
    state.struct_size = sizeof state;
    detail::Check(wavejit_wave_get_state(get(), &state));
    return state;
  }
  void set_state(const wavejit_wave_state& state) {
    detail::Check(wavejit_wave_set_state(get(), &state));
  }

 private:
  Wave(const wavejit_kernel* kernel, const wavejit_launch_options& options,
       const std::vector<wavejit_argument>& arguments)
      : Handle(std::in_place, wavejit_wave_create, kernel, &options, arguments.data(),
               arguments.size()) {}
};

}  // namespace v1
}  // namespace wavejit

#endif  // WAVEJIT_WAVEJIT_HPP_

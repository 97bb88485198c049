#include "runtime/device/runtime.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace wavejit::device {
namespace {

constexpr std::string_view kHsa = "libhsa-runtime64";
constexpr std::array<std::string_view, 3> kLibraries = {kHsa, "libamdhip64", "libamdocl64"};

struct Runtime {
  std::string_view name;
  std::string path;
  std::vector<std::string_view> constants;
};

Runtime FindRuntime(std::string_view name) {
  Runtime runtime = {name};
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* out) {
        auto& found = *static_cast<Runtime*>(out);
        if (!llvm::StringRef(info->dlpi_name).contains(found.name)) return 0;
        found.path = info->dlpi_name;
        for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD || (segment.p_flags & (PF_R | PF_W)) != PF_R) continue;
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          const auto* start = reinterpret_cast<const char*>(info->dlpi_addr + segment.p_vaddr);
          found.constants.emplace_back(start, segment.p_filesz);
        }
        return 1;
      },
      &runtime);
  return runtime;
}

std::string Unescaped(llvm::StringRef path) {
  std::string text;
  while (!path.empty()) {
    const bool escaped = path.size() >= 3 && path[0] == '%';
    text += escaped ? static_cast<char>(llvm::hexFromNibbles(path[1], path[2])) : path[0];
    path = path.drop_front(escaped ? 3 : 1);
  }
  return text;
}

// AMDGPUUsage, "Loaded Code Object Path Uniform Resource Identifier".
std::shared_ptr<const CodeObject> ReadCode(const std::string& uri) {
  llvm::SmallVector<llvm::StringRef> parts;
  uint64_t offset = 0;
  uint64_t size = 0;
  if (!llvm::Regex("^(file|memory)://(.*)#offset=(.*)&size=(.*)$").match(uri, &parts) ||
      parts[3].getAsInteger(0, offset) || parts[4].getAsInteger(0, size) || size > kMaxFileBytes) {
    return nullptr;
  }
  // Through a file, memory that has been freed since is an error and no crash.
  const std::string path = parts[1] == "file" ? Unescaped(parts[2]) : "/proc/self/mem";
  std::vector<uint8_t> bytes(size);
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool whole = pread(file, bytes.data(), size, offset) == static_cast<ssize_t>(size);
  close(file);
  if (!whole) return nullptr;
  absl::StatusOr<CodeObject> code = ParseCodeObject(bytes);
  return code.ok() ? std::make_shared<CodeObject>(*std::move(code)) : nullptr;
}

}  // namespace

std::optional<std::string> RuntimeLacking(const Target& target) {
  // HIP and OpenCL each have a list of targets, which may be shorter than the HSA runtime's.
  for (const std::string_view name : kLibraries) {
    const Runtime runtime = FindRuntime(name);
    const bool knows = std::ranges::any_of(runtime.constants, [&](std::string_view text) {
      return text.find(target.name) != std::string_view::npos;
    });
    if (!runtime.path.empty() && !knows) return runtime.path;
  }
  return std::nullopt;
}

bool IsRadvLoaded() { return !FindRuntime("libvulkan_radeon").path.empty(); }

RuntimeCode::RuntimeCode() {
  for (const std::string_view name : kLibraries) {
    std::ranges::copy(FindRuntime(name).constants, std::back_inserter(segments_));
  }
}

bool RuntimeCode::Holds(const void* address) const {
  return std::ranges::any_of(segments_, [&](std::string_view segment) {
    return std::bit_cast<uintptr_t>(address) - std::bit_cast<uintptr_t>(segment.data()) <
           segment.size();
  });
}

LoadedCode::Place LoadedCode::Find(uint64_t descriptor) {
  const std::string path = FindRuntime(kHsa).path;
  void* library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return {};
  const auto* debug = static_cast<const r_debug*>(dlsym(library, "_amdgpu_r_debug"));
  dlclose(library);
  std::pair<uint64_t, std::string> nearest;
  for (const link_map* entry = debug == nullptr ? nullptr : debug->r_map; entry != nullptr;
       entry = entry->l_next) {
    if (entry->l_addr <= descriptor && entry->l_addr > nearest.first && entry->l_name != nullptr) {
      nearest = {entry->l_addr, entry->l_name};
    }
  }
  // A code object may have been replaced at the same addresses, so one is shared only while in use.
  std::erase_if(parsed_, [](const auto& entry) { return entry.second.use_count() == 1; });
  const auto [entry, is_new] = parsed_.try_emplace(nearest);
  if (is_new) entry->second = ReadCode(nearest.second);
  if (entry->second == nullptr) return {};
  const std::vector<Kernel>& kernels = entry->second->kernels;
  const auto found =
      std::ranges::find(kernels, descriptor - nearest.first, &Kernel::descriptor_offset);
  return found == kernels.end() ? Place() : Place{entry->second, nearest.first, found->name};
}

}  // namespace wavejit::device

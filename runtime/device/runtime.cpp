#include "runtime/device/runtime.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

#include "lib/loader/linker.h"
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

// Through a file, memory that has been freed is an error and no crash.
constexpr const char* kOwnMemory = "/proc/self/mem";

// Empty unless all of them can be read.
template <typename T>
std::vector<T> ReadArray(const std::string& path, uint64_t offset, uint64_t count) {
  if (count > kMaxFileBytes / sizeof(T)) return {};
  std::vector<T> items(count);
  const size_t bytes = count * sizeof(T);
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (pread(file, items.data(), bytes, offset) != static_cast<ssize_t>(bytes)) items.clear();
  close(file);
  return items;
}

// From the dynamic symbols of the loaded image, which outlast the file. Empty if none has it.
std::string NameOfDescriptor(uint64_t base, uint64_t descriptor) {
  const auto header = ReadArray<Elf64_Ehdr>(kOwnMemory, base, 1);
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0) return "";
  std::map<int64_t, uint64_t> tags;
  for (const Elf64_Phdr& segment :
       ReadArray<Elf64_Phdr>(kOwnMemory, base + header[0].e_phoff, header[0].e_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const Elf64_Dyn& entry : ReadArray<Elf64_Dyn>(kOwnMemory, base + segment.p_vaddr,
                                                       segment.p_memsz / sizeof(Elf64_Dyn))) {
      tags[entry.d_tag] = entry.d_un.d_val;
    }
  }
  // The table has no size of its own, and the names follow it.
  const auto symbols = ReadArray<Elf64_Sym>(
      kOwnMemory, base + tags[DT_SYMTAB], (tags[DT_STRTAB] - tags[DT_SYMTAB]) / sizeof(Elf64_Sym));
  const auto found = std::ranges::find(symbols, descriptor - base, &Elf64_Sym::st_value);
  if (found == symbols.end()) return "";
  const auto names = ReadArray<char>(kOwnMemory, base + tags[DT_STRTAB] + found->st_name,
                                     tags[DT_STRSZ] - found->st_name);
  llvm::StringRef name = llvm::StringRef(names.data(), names.size()).split('\0').first;
  return name.consume_back(kDescriptorSuffix) ? name.str() : "";
}

// AMDGPUUsage, "Loaded Code Object Path Uniform Resource Identifier".
std::shared_ptr<const CodeObject> ReadCode(const std::string& uri) {
  llvm::SmallVector<llvm::StringRef> parts;
  uint64_t offset = 0;
  uint64_t size = 0;
  if (!llvm::Regex("^(file|memory)://(.*)#offset=(.*)&size=(.*)$").match(uri, &parts) ||
      parts[3].getAsInteger(0, offset) || parts[4].getAsInteger(0, size)) {
    return nullptr;
  }
  absl::StatusOr<CodeObject> code = ParseCodeObject(
      ReadArray<uint8_t>(parts[1] == "file" ? Unescaped(parts[2]) : kOwnMemory, offset, size));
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
  const auto& [base, uri] = nearest;
  std::string in_file;
  if (entry->second != nullptr) {
    const std::vector<Kernel>& kernels = entry->second->kernels;
    const auto found = std::ranges::find(kernels, descriptor - base, &Kernel::descriptor_offset);
    if (found != kernels.end()) in_file = found->name;
  }
  // A program may free a module's image in memory once it is loaded, and another may lie there now.
  if (in_file.empty() || uri.starts_with("memory:")) {
    std::string loaded = NameOfDescriptor(base, descriptor);
    if (in_file.empty() || (!loaded.empty() && loaded != in_file))
      return {nullptr, base, std::move(loaded)};
  }
  return {entry->second, base, std::move(in_file)};
}

}  // namespace wavejit::device

#include "runtime/capture/recorder.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "jit/engine/inspect.h"
#include "lib/loader/source_lines.h"
#include "lib/support/status_macros.h"
#include "llvm/Support/Base64.h"
#include "runtime/capture/launch_file.h"
#include "runtime/print/hostcall.h"

namespace wavejit::capture {
namespace {

constexpr size_t kMaxNameInPath = 120;
constexpr size_t kMaxDebugFileBytes = 32 << 20;
// The furthest that a descriptor's fields let preloading reach.
constexpr size_t kMaxPreloadedBytes = size_t{4} * (511 + 127);

// From an address to the end of its mapping.
std::span<const uint8_t> BytesFrom(const AddressSpace& memory, uint64_t address) {
  const std::optional<Mapping> mapping = memory.Find(address);
  if (!mapping) return {};
  return std::span(mapping->host, mapping->size).subspan(address - mapping->address);
}

// The instructions that direct branches lead to from `starts`, in order.
std::vector<Range> InstructionsFrom(const Subject& subject, std::vector<uint64_t> starts) {
  CodeWalker walker(subject.target, subject.dispatch.state.wave_size,
                    [&](uint64_t address) { return BytesFrom(subject.memory, address); });
  llvm::DenseSet<uint64_t> seen;
  std::vector<Range> instructions;
  walker.Walk(starts, seen, [&](uint64_t address, const CodeWalker::Step& step) {
    instructions.push_back({address, step.size});
  });
  std::ranges::sort(instructions, {}, &Range::address);
  return instructions;
}

void DescribeArguments(const Subject& subject, Description& launch) {
  const DispatchPacket& packet = subject.submission.packet;
  const std::vector<Kernel>& kernels = subject.code->kernels;
  const auto kernel = std::ranges::find(kernels, packet.kernel_object - subject.code_base,
                                        &Kernel::descriptor_offset);
  if (kernel == kernels.end()) return;
  const auto value_of = [&](const KernelArgument& argument) {
    const auto bytes = BytesFrom(subject.memory, packet.kernarg_address + argument.offset);
    uint64_t value = 0;
    std::copy_n(bytes.begin(), std::min<size_t>({bytes.size(), argument.size, sizeof value}),
                reinterpret_cast<uint8_t*>(&value));
    return value;
  };
  for (const KernelArgument& argument : kernel->arguments) {
    launch.arguments.push_back({argument.name, argument.type_name,
                                argument.kind == ArgumentKind::kBuffer, argument.size,
                                value_of(argument)});
  }
  for (const KernelArgument& hidden : kernel->hidden_arguments) {
    if (hidden.hidden_value == HiddenValue::kHostcallBuffer)
      launch.hostcall_buffer = value_of(hidden);
  }
}

absl::Status DigestResults(const AddressSpace& memory, Description& launch) {
  for (const Mapping& shared : print::HostcallMappings(memory, launch.hostcall_buffer)) {
    std::erase_if(launch.written,
                  [&](const Range& range) { return range.address - shared.address < shared.size; });
  }
  for (const Range& range : launch.written) {
    const std::span<const uint8_t> bytes = BytesFrom(memory, range.address);
    if (bytes.size() < range.size) return absl::AbortedError("its memory was freed while it ran");
    for (uint64_t at = 0; at < range.size; at += kPageBytes) {
      launch.digests.push_back(DigestOf(bytes.subspan(at, kPageBytes)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::string FileNameFor(const Subject& subject) {
  const std::string name(subject.dispatch.kernel);
  std::vector<uint8_t> identity(name.begin(), name.end());
  for (const Range& instruction : InstructionsFrom(subject, {subject.dispatch.entry})) {
    const auto bytes = BytesFrom(subject.memory, instruction.address);
    llvm::append_range(identity, bytes.first(std::min<size_t>(bytes.size(), instruction.size)));
  }
  std::string stem = name.substr(0, kMaxNameInPath);
  std::ranges::replace_if(stem, [](char c) { return !absl::ascii_isalnum(c); }, '_');
  return absl::StrFormat("%s-%012x.launch", stem, DigestOf(identity) >> 16);
}

// Paths that no wave took are kept too, since tier 2 compiles them.
void Recorder::SaveCode(Description& launch) {
  for (const Range& instruction : InstructionsFrom(subject_, subject_.fetches.Stop())) {
    memory_.Find(instruction.address);
    memory_.Find(instruction.end() - 1);
    if (subject_.code == nullptr || subject_.code->lines == nullptr) continue;
    std::string source = subject_.code->SourceOf(instruction.address - subject_.code_base);
    if (launch.lines.empty() || launch.lines.back().source != source) {
      launch.lines.push_back({instruction.address, std::move(source)});
    }
  }
}

absl::StatusOr<Description> Recorder::Describe(const LaunchResult& result) {
  const auto& [descriptor, packet, context] = subject_.submission;
  const auto preloaded =
      context.kernarg.first(std::min(context.kernarg.size(), kMaxPreloadedBytes));
  Description launch = {.target = subject_.target.name,
                        .kernel = subject_.name,
                        .is_named = subject_.code != nullptr,
                        .allows_copies = subject_.allows_copies,
                        .descriptor = descriptor,
                        .packet = packet,
                        .packet_address = context.packet_address,
                        .queue_address = context.queue_address,
                        .dispatch_id = context.dispatch_id,
                        .preloaded = {preloaded.begin(), preloaded.end()},
                        .user_sgprs = {context.user_sgprs.begin(), context.user_sgprs.end()},
                        .cluster = context.cluster,
                        .is_cooperative = context.is_cooperative,
                        .first_group = context.first_group,
                        .wave_instructions = result.wave_instructions};
  if (launch.is_named) DescribeArguments(subject_, launch);
  if (launch.is_named && subject_.code->lines != nullptr) {
    const std::span<const uint8_t> elf = subject_.code->lines->elf();
    if (elf.size() <= kMaxDebugFileBytes)
      launch.debug_file = {subject_.code_base, llvm::encodeBase64(elf)};
  }
  SaveCode(launch);
  WAVEJIT_RETURN_IF_ERROR(memory_.List(launch));
  WAVEJIT_RETURN_IF_ERROR(DigestResults(subject_.memory, launch));
  if (result.fault) {
    launch.fault = FaultKindName(result.fault->kind);
    if (result.fault->kind == FaultKind::kInstructionLimit) {
      launch.max_instructions = subject_.max_instructions;
    }
  }
  return launch;
}

absl::Status Recorder::Save(const LaunchResult& result, const std::string& path) {
  try {
    WAVEJIT_ASSIGN_OR_RETURN(const Description launch, Describe(result));
    return WriteLaunchFile(path, launch, [&](uint64_t page) { return memory_.FirstContent(page); });
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  }
}

absl::StatusOr<std::string> PrepareFolder(const std::string& folder) {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::absolute(folder, error);
  if (!error) std::filesystem::create_directories(path, error);
  if (!error && access(path.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (!error) return path.string();
  return absl::InvalidArgumentError(
      absl::StrCat("cannot capture into '", folder, "': ", error.message()));
}

}  // namespace wavejit::capture

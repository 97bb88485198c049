#include "runtime/api/staged_launch.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "llvm/Support/MathExtras.h"
#include "runtime/api/boundary.h"
#include "runtime/api/choices.h"
#include "runtime/device/model.h"
#include "runtime/print/printf_buffer.h"

namespace wavejit {
namespace {

ArgumentKind KindOf(wavejit_argument_kind kind) {
  if (kind == WAVEJIT_ARGUMENT_VALUE) return ArgumentKind::kValue;
  return kind == WAVEJIT_ARGUMENT_LOCAL ? ArgumentKind::kLocal : ArgumentKind::kBuffer;
}

const char* KindName(ArgumentKind kind) {
  switch (kind) {
    case ArgumentKind::kValue:
      return "a value";
    case ArgumentKind::kBuffer:
      return "a buffer";
    case ArgumentKind::kLocal:
      return "the size of __local memory";
    default:
      return "an image, sampler, pipe or queue, which wavejit cannot make";
  }
}

absl::Status CheckBuffer(const MappedBuffer& buffer, size_t offset, const DeviceState& device) {
  if (&buffer.range().device() != &device) {
    return absl::InvalidArgumentError("the buffer is on another device");
  }
  if (offset > buffer.mapping().size) {
    return absl::InvalidArgumentError(absl::StrCat(
        "offset ", offset, " is past the end of a buffer of ", buffer.mapping().size, " bytes"));
  }
  return absl::OkStatus();
}

// PrepareLaunch places __local memory itself. Where the caller gives the address, this makes a
// kernel that takes it as a plain value.
std::optional<Kernel> WithLocalAddresses(const Kernel& kernel,
                                         std::span<const wavejit_argument> arguments) {
  std::optional<Kernel> changed;
  for (size_t i = 0; i < std::min(arguments.size(), kernel.arguments.size()); ++i) {
    if (kernel.arguments[i].kind != ArgumentKind::kLocal) continue;
    if (arguments[i].kind != WAVEJIT_ARGUMENT_VALUE) continue;
    if (!changed) changed = kernel;
    changed->arguments[i].kind = ArgumentKind::kValue;
  }
  return changed;
}

std::optional<std::array<uint32_t, 3>> GivenCluster(const wavejit_launch_options& options) {
  if (std::ranges::max(options.cluster) == 0) return std::nullopt;
  std::array<uint32_t, 3> cluster = {};
  for (size_t i = 0; i < 3; ++i) cluster[i] = std::min<uint64_t>(options.cluster[i], UINT32_MAX);
  return cluster;
}

}  // namespace

absl::Status StagedLaunch::Stage(const wavejit_launch_options& options,
                                 const wavejit_argument* arguments, size_t argument_count) {
  if (argument_count != 0) WAVEJIT_REQUIRE(arguments);
  const Kernel& kernel = *kernel_.kernel;
  // With the wrong count, kinds are out of step too. PrepareLaunch reports the count.
  const bool check_kinds = !kernel.declares_arguments || argument_count == kernel.arguments.size();
  argument_count_ = argument_count;
  at_host_addresses_ = options.at_host_addresses != 0;
  for (size_t i = 0; options.argument_names != nullptr && i < argument_count; ++i)
    names_.emplace_back(options.argument_names[i] == nullptr ? "" : options.argument_names[i]);
  bound_.resize(argument_count + options.more_memory_count);
  std::vector<ArgumentBytes> bytes(argument_count);
  for (size_t i = 0; i < argument_count; ++i) {
    const absl::StatusOr<ArgumentBytes> bound = Bind(arguments[i], bound_[i]);
    const absl::Status status =
        bound.ok() && check_kinds ? CheckKind(i, arguments[i]) : bound.status();
    if (!status.ok()) {
      return {status.code(), absl::StrCat("cannot launch kernel ", kernel.name, ": ",
                                          ArgumentName(i), ": ", status.message())};
    }
    bytes[i] = *bound;
  }
  WAVEJIT_RETURN_IF_ERROR(BindMore(options));
  WAVEJIT_RETURN_IF_ERROR(PlaceArguments());

  LaunchShape shape = {.groups = std::to_array(options.groups),
                       .block = std::to_array(options.block),
                       .dynamic_lds_bytes = options.lds_bytes,
                       .dimensions = options.dimensions,
                       .cluster = GivenCluster(options)};
  WAVEJIT_RETURN_IF_ERROR(OfferPrinting(shape));
  const std::optional<Kernel> changed = WithLocalAddresses(kernel, {arguments, argument_count});
  WAVEJIT_RETURN_IF_ERROR(range_.Reserve(kMaxLaunchMemoryBytes));
  WAVEJIT_ASSIGN_OR_RETURN(prepared_,
                           PrepareLaunch(module().device->target, changed ? *changed : kernel,
                                         module().image.base(), shape, bytes, range_.start()));
  WAVEJIT_ASSIGN_OR_RETURN(const uint32_t mode, ModeForMatrices(options.matrix));
  prepared_.dispatch.state.mode |= mode;
  prepared_.dispatch.chip = device::ChipOf(module().device->target);
  return range_.Map({range_.start(), prepared_.memory.size(), prepared_.memory.data(), false},
                    "the kernel's arguments");
}

absl::StatusOr<ArgumentBytes> StagedLaunch::Bind(const wavejit_argument& argument,
                                                 Bound& bound) const {
  const ArgumentBytes word(reinterpret_cast<const uint8_t*>(&bound.word), sizeof bound.word);
  switch (argument.kind) {
    case WAVEJIT_ARGUMENT_VALUE:
      WAVEJIT_REQUIRE(argument.data);
      return ArgumentBytes(static_cast<const uint8_t*>(argument.data), argument.size);
    case WAVEJIT_ARGUMENT_LOCAL:
      bound.word = argument.size;
      return word;
    case WAVEJIT_ARGUMENT_BUFFER: {
      if (argument.data == nullptr) return word;
      bound.given = static_cast<const wavejit_buffer*>(argument.data)->shared;
      WAVEJIT_RETURN_IF_ERROR(CheckBuffer(*bound.given, argument.size, *module().device));
      bound.array = {bound.given->mapping(), bound.given};
      bound.word = argument.size;
      return word;
    }
    case WAVEJIT_ARGUMENT_HOST:
    case WAVEJIT_ARGUMENT_HOST_READ_ONLY: {
      WAVEJIT_ASSIGN_OR_RETURN(
          const Mapping memory,
          HostMemory(argument.data, argument.size, argument.kind == WAVEJIT_ARGUMENT_HOST));
      bound.array = {memory};
      return word;
    }
  }
  return absl::InvalidArgumentError(absl::StrCat("unknown kind ", argument.kind));
}

absl::Status StagedLaunch::BindMore(const wavejit_launch_options& options) {
  if (options.more_memory_count != 0) WAVEJIT_REQUIRE(options.more_memory);
  for (size_t i = 0; i < options.more_memory_count; ++i) {
    if (options.more_memory[i].kind < WAVEJIT_ARGUMENT_HOST)
      return absl::InvalidArgumentError("'more_memory' takes only host memory");
    WAVEJIT_RETURN_IF_ERROR(Bind(options.more_memory[i], bound_[argument_count_ + i]).status());
  }
  return absl::OkStatus();
}

absl::Status StagedLaunch::OfferPrinting(LaunchShape& shape) {
  const CodeObject& code = module().code->object();
  for (const KernelArgument& hidden : kernel_.kernel->hidden_arguments) {
    const bool has_records =
        hidden.hidden_value == HiddenValue::kPrintfBuffer && !code.printf_formats.empty();
    if (!has_records && hidden.hidden_value != HiddenValue::kHostcallBuffer) continue;
    uint64_t waves =
        llvm::divideCeil(uint64_t{shape.block[0]} * shape.block[1] * shape.block[2], 32);
    for (const uint32_t groups : shape.groups)
      waves = llvm::SaturatingMultiply<uint64_t>(waves, groups);
    WAVEJIT_ASSIGN_OR_RETURN(services_.emplace_back(),
                             MappedBuffer::Allocate(module().device,
                                                    has_records ? print::kPrintfBufferBytes
                                                                : print::HostcallBufferBytes(waves),
                                                    /*is_sparse=*/true));
    const Mapping& memory = services_.back()->mapping();
    if (has_records) {
      print::PreparePrintfBuffer(print_buffers_.records = memory);
      print_buffers_.formats = code.printf_formats;
      shape.printf_buffer = memory.address;
    } else {
      print::PrepareHostcallBuffer(memory, waves);
      shape.hostcall_buffer = print_buffers_.hostcalls = memory.address;
    }
  }
  return absl::OkStatus();
}

absl::Status StagedLaunch::PlaceArguments() {
  std::vector<Array*> arrays;
  arrays.reserve(bound_.size());
  for (Bound& bound : bound_) {
    if (bound.array) arrays.push_back(&*bound.array);
  }
  const absl::Status status = PlaceArrays(module().device, arrays, at_host_addresses_);
  if (!status.ok()) {
    return {status.code(),
            absl::StrCat("cannot launch kernel ", kernel_.kernel->name, ": ", status.message())};
  }
  for (Bound& bound : bound_) {
    if (bound.array) bound.word += bound.array->memory.address;
  }
  return absl::OkStatus();
}

absl::Status StagedLaunch::CheckKind(size_t index, const wavejit_argument& argument) const {
  const ArgumentKind given = KindOf(argument.kind);
  if (!kernel_.kernel->declares_arguments) {
    if (given != ArgumentKind::kLocal) return absl::OkStatus();
    return absl::InvalidArgumentError("__local memory needs metadata that declares it");
  }
  const KernelArgument& declared = kernel_.kernel->arguments[index];
  const ArgumentKind expected = declared.kind;
  const bool is_address = given == ArgumentKind::kValue && argument.size == declared.size &&
                          expected != ArgumentKind::kOpaque;
  if (given == expected || is_address) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("expected ", KindName(expected), ", but got ", KindName(given)));
}

std::string StagedLaunch::ArgumentName(size_t index) const {
  const std::vector<KernelArgument>& declared = kernel_.kernel->arguments;
  const std::string name = index < names_.size()     ? names_[index]
                           : index < declared.size() ? declared[index].name
                                                     : "";
  return absl::StrCat("argument ", index, name.empty() ? "" : " '" + name + "'");
}

std::optional<size_t> StagedLaunch::ArgumentNear(uint64_t address) const {
  const std::optional<uint64_t> start = module().device->plan.Nearest(address);
  std::optional<size_t> nearest;
  std::pair<uint64_t, uint64_t> best;
  for (size_t i = 0; i < argument_count_; ++i) {
    const std::optional<Array>& array = bound_[i].array;
    if (!array || (!at_host_addresses_ && array->buffer->range().start() != start)) continue;
    const uint64_t first = array->memory.address;
    const uint64_t end = first + array->memory.size;
    // Of overlapping arrays, an overrun has passed the one that ends last.
    const std::pair distance(address < first ? first - address
                             : address < end ? 0
                                             : address - end + 1,
                             ~end);
    if (nearest && distance >= best) continue;
    nearest = i;
    best = distance;
  }
  return nearest;
}

// A buffer is named when it is made, before it is any kernel's argument.
std::string StagedLaunch::Describe(uint64_t address) const {
  const std::optional<size_t> index = ArgumentNear(address);
  if (!index) return module().device->memory.Describe(address);
  const Mapping memory = bound_[*index].array.value_or(Array()).memory;
  AddressSpace alone;
  if (memory.size != 0) alone.Map(memory, ArgumentName(*index)).IgnoreError();
  std::string text = alone.Describe(address);
  if (absl::StrContains(text, ArgumentName(*index))) return text;
  return absl::StrCat(text, "; the nearest buffer is ", ArgumentName(*index), " (", memory.size,
                      " bytes)");
}

std::string StagedLaunch::SourceOf(uint64_t pc) const {
  return module().code->object().SourceOf(pc - module().image.base());
}

Runnable StagedLaunch::ToRun() const {
  return {&module().device->executor,
          module().program,
          dispatch(),
          module().totals,
          {dispatch().kernel, [this](uint64_t address) { return Describe(address); },
           [this](uint64_t pc) { return SourceOf(pc); },
           [this](uint64_t pc) {
             return module().code->object().SourceFolderOf(pc - module().image.base());
           }},
          module().device->memory,
          print_buffers_};
}

absl::Status StagedLaunch::ErrorOf(Fault fault) const {
  fault.source = SourceOf(fault.pc);
  if (!fault.address) return FaultError(std::move(fault), std::nullopt);
  const uint64_t address = *fault.address;
  absl::StrReplaceAll({{module().device->memory.Describe(address), Describe(address)}},
                      &fault.cause);
  return FaultError(std::move(fault), ArgumentNear(address));
}

}  // namespace wavejit

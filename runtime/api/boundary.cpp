#include "runtime/api/boundary.h"

#include <new>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace wavejit {
namespace {

constexpr size_t kMaxStructSize = 4096;

struct StoppedKernel {
  Fault fault;
  std::optional<size_t> argument;
};

struct LastError {
  const char* message = "";  // A literal when there is no memory for `text`.
  std::string text;
  std::optional<StoppedKernel> unreported;
  std::optional<StoppedKernel> stopped;
  std::string fault_kind;
  wavejit_fault fault_view = {};
};

thread_local LastError last_error;

void PublishFault(const StoppedKernel& stopped) {
  const Fault& fault = stopped.fault;
  last_error.fault_kind = FaultKindName(fault.kind);
  last_error.fault_view = {
      .kind = last_error.fault_kind.c_str(),
      .kernel = fault.kernel.c_str(),
      .instruction = fault.instruction.c_str(),
      .cause = fault.cause.c_str(),
      .pc = fault.pc,
      .entry = fault.entry,
      .workgroup = {fault.workgroup[0], fault.workgroup[1], fault.workgroup[2]},
      .wave = fault.wave,
      .lane = fault.lane ? static_cast<int32_t>(*fault.lane) : -1,
      .argument = stopped.argument ? static_cast<int32_t>(*stopped.argument) : -1,
      .has_address = fault.address ? 1 : 0,
      .address = fault.address.value_or(0),
  };
}

}  // namespace

wavejit_status ReportError(const absl::Status& error) {
  last_error.text = std::string(error.message());
  last_error.message = last_error.text.c_str();
  last_error.stopped = std::exchange(last_error.unreported, std::nullopt);
  if (last_error.stopped) PublishFault(*last_error.stopped);
  if (absl::IsCancelled(error)) return WAVEJIT_ERROR_CANCELLED;
  if (last_error.stopped) return WAVEJIT_ERROR_FAULT;
  if (absl::IsResourceExhausted(error)) return WAVEJIT_ERROR_OUT_OF_MEMORY;
  return absl::IsInternal(error) ? WAVEJIT_ERROR_INTERNAL : WAVEJIT_ERROR_INPUT;
}

wavejit_status ReportException(const std::exception& exception) noexcept {
  last_error.unreported.reset();
  try {
    if (dynamic_cast<const std::bad_alloc*>(&exception) == nullptr) {
      return ReportError(absl::InternalError(absl::StrCat("internal error: ", exception.what())));
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): reported below.
  }
  last_error.message = "out of memory";
  last_error.stopped.reset();
  return WAVEJIT_ERROR_OUT_OF_MEMORY;
}

absl::Status FaultError(Fault fault, std::optional<size_t> argument) {
  absl::Status error = fault.kind == FaultKind::kCancelled ? absl::CancelledError(fault.Message())
                                                           : absl::AbortedError(fault.Message());
  last_error.unreported = {std::move(fault), argument};
  return error;
}

absl::Status CheckStructSize(size_t struct_size) {
  if (struct_size > sizeof(size_t) && struct_size <= kMaxStructSize) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("'struct_size' is ", struct_size, "; set it to the size of the struct"));
}

absl::Status CheckUnknownFields(const void* sized, size_t struct_size, size_t known_size) {
  const std::span bytes(static_cast<const uint8_t*>(sized), struct_size);
  if (std::ranges::all_of(bytes.subspan(std::min(struct_size, known_size)),
                          [](uint8_t byte) { return byte == 0; })) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("an option is set that needs a newer libwavejit");
}

}  // namespace wavejit

const char* wavejit_last_error() { return wavejit::last_error.message; }

const wavejit_fault* wavejit_last_fault() {
  return wavejit::last_error.stopped ? &wavejit::last_error.fault_view : nullptr;
}

#include "tools/wavejit/argument.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/str_split.h"
#include "tools/wavejit/errors.h"
#include "tools/wavejit/options.h"
#include "tools/wavejit/scalar_text.h"

namespace wavejit::cli {
namespace {

constexpr uint64_t kMaxValueBytes = 1 << 20;

// Where PATH:OUTPATH divides. If the paths hold colons, only one prefix may name a file.
absl::StatusOr<size_t> FindDivision(const std::string& paths) {
  const auto colons = std::ranges::count(paths, ':');
  if (colons == 0) return BadInput("expected inout:PATH:OUTPATH");
  if (colons == 1) return paths.find(':');
  std::vector<size_t> found;
  for (size_t at = paths.find(':'); at != std::string::npos; at = paths.find(':', at + 1)) {
    std::error_code missing;
    const auto status = std::filesystem::status(paths.substr(0, at), missing);
    if (exists(status) && !is_directory(status)) found.push_back(at);
  }
  if (found.size() == 1) return found[0];
  return BadInput(found.empty() ? "no" : "more than one", " part of '", paths,
                  "' before a colon names a file");
}

}  // namespace

absl::StatusOr<FlatOutput> FlatOutput::Parse(const char* form, const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits(':', 2));
  if (parts.size() != 3) return BadInput("expected ", form, ":TYPE:COUNT:PATH");
  const ElementType* type = FindElementType(parts[0]);
  if (type == nullptr) {
    return BadInput("'", parts[0], "' is not one of the types ", ElementTypeNames());
  }
  WAVEJIT_ASSIGN_OR_RETURN(const uint64_t count, ParseNumber(parts[1], 0, SIZE_MAX / type->size));
  return FlatOutput{count * type->size, ArrayFormat::Flat(type->numpy, count), parts[2], type};
}

OutputFiles::Content ArrayContent(const std::string& path, const ArrayFormat& format,
                                  const wavejit_memory& memory) {
  return {path, IsNpyPath(path) ? NpyHeader(format) : "", Elements(memory)};
}

absl::StatusOr<Argument> Argument::Load(const Device& device, const std::string& spec) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(spec, absl::MaxSplits(':', 1));
  Argument argument;
  try {
    WAVEJIT_RETURN_IF_ERROR(argument.LoadForm(device, parts.first, parts.second));
  } catch (const Error& error) {
    return BadInput(error.what());  // The caller says which argument was too large.
  }
  return argument;
}

absl::Status Argument::LoadForm(const Device& device, const std::string& form,
                                const std::string& rest) {
  if (form == "out") return LoadOut(device, rest);
  if (form == "inout") return LoadInOut(device, rest);
  if (form == "in") {
    WAVEJIT_ASSIGN_OR_RETURN(array_, ReadArray(device, rest));
  } else if (form == "local") {
    WAVEJIT_ASSIGN_OR_RETURN(local_bytes_, ParseNumber(rest, 0, UINT32_MAX));
  } else if (form == "bytes") {
    WAVEJIT_ASSIGN_OR_RETURN(const DeviceArray array, ReadArray(device, rest));
    const auto bytes = Elements<char>(array.buffer.memory());
    if (bytes.size() > kMaxValueBytes) return BadInput("it is too large to pass by value");
    value_.assign(bytes.begin(), bytes.end());
  } else if (const ElementType* type = FindElementType(form)) {
    stated_type_ = type;
    WAVEJIT_ASSIGN_OR_RETURN(value_, ParseScalar(*type, rest));
  } else {
    return BadInput("'", form, "' is not a form of --arg. The forms are:\n", ArgumentForms());
  }
  return absl::OkStatus();
}

absl::Status Argument::LoadOut(const Device& device, const std::string& rest) {
  WAVEJIT_ASSIGN_OR_RETURN(const FlatOutput output, FlatOutput::Parse("out", rest));
  array_ = {Buffer(device, output.bytes), output.format};
  starts_zeroed_ = true;
  stated_type_ = output.type;
  output_path_ = output.path;
  return absl::OkStatus();
}

absl::Status Argument::LoadInOut(const Device& device, const std::string& rest) {
  WAVEJIT_ASSIGN_OR_RETURN(const size_t colon, FindDivision(rest));
  WAVEJIT_ASSIGN_OR_RETURN(array_, ReadArray(device, rest.substr(0, colon)));
  output_path_ = rest.substr(colon + 1);
  return absl::OkStatus();
}

std::string Argument::TypeFor(const wavejit_parameter_info& parameter) const {
  // A raw output records no type.
  if (starts_zeroed_ && !IsNpyPath(output_path_.value_or(""))) return "";
  if (array_ && parameter.kind == WAVEJIT_PARAMETER_BUFFER) return NumpyName(array_->format.dtype);
  // The launch refuses a wrong kind or size.
  const bool is_number = parameter.kind == WAVEJIT_PARAMETER_VALUE && parameter.lanes == 1;
  return !array_ && stated_type_ != nullptr && is_number && stated_type_->size == parameter.size
             ? stated_type_->numpy_name()
             : "";
}

wavejit_argument Argument::ForLaunch() const {
  if (array_) return Pointer(array_->buffer);
  if (local_bytes_) return Local(*local_bytes_);
  return {WAVEJIT_ARGUMENT_VALUE, value_.data(), value_.size()};
}

std::optional<OutputFiles::Content> Argument::Output() const {
  if (!array_ || !output_path_) return std::nullopt;
  return ArrayContent(*output_path_, array_->format, array_->buffer.memory());
}

Argument Argument::CopyTo(const Device& device) const {
  Argument copy;
  copy.value_ = value_;
  copy.stated_type_ = stated_type_;
  copy.local_bytes_ = local_bytes_;
  copy.starts_zeroed_ = starts_zeroed_;
  copy.output_path_ = output_path_;
  if (!array_) return copy;
  const auto bytes = Elements(array_->buffer.memory());
  copy.array_ = {Buffer(device, bytes.size()), array_->format};
  std::ranges::copy(bytes, Elements(copy.array_->buffer.memory()).begin());
  return copy;
}

void Argument::Remember() {
  if (!array_ || starts_zeroed_) return;
  const auto bytes = Elements(array_->buffer.memory());
  initial_.assign(bytes.begin(), bytes.end());
}

void Argument::Restore() {
  if (!array_) return;
  const auto bytes = Elements(array_->buffer.memory());
  if (starts_zeroed_) {
    std::ranges::fill(bytes, uint8_t{0});
  } else {
    std::ranges::copy(initial_, bytes.begin());
  }
}

std::string ArgumentForms() {
  return absl::StrCat(
      "  TYPE:VALUE            a scalar, as in u32:7 or f32:1.5\n"
      "  in:PATH               a buffer read from a file\n"
      "  out:TYPE:COUNT:PATH   a buffer that starts zeroed and is saved flat\n"
      "  inout:PATH:OUTPATH    a buffer read from PATH and saved to OUTPATH\n"
      "  local:BYTES           the memory of a __local pointer\n"
      "  bytes:PATH            a struct or vector passed by value\n"
      "TYPE is one of ",
      ElementTypeNames(), ".\nA path that ends in .npy is a NumPy array; any other is raw bytes.");
}

}  // namespace wavejit::cli

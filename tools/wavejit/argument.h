#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/support/element_type.h"
#include "tools/wavejit/input_array.h"
#include "tools/wavejit/output_files.h"
#include "wavejit/wavejit.hpp"

namespace wavejit::cli {

// TYPE:COUNT:PATH, as in --arg out.
struct FlatOutput {
  // `form` is what came before the text, for errors.
  static absl::StatusOr<FlatOutput> Parse(const char* form, const std::string& text);

  uint64_t bytes;
  ArrayFormat format;
  std::string path;
  const ElementType* type;
};

OutputFiles::Content ArrayContent(const std::string& path, const ArrayFormat& format,
                                  const wavejit_memory& memory);

// One --arg, with its memory.
class Argument {
 public:
  static absl::StatusOr<Argument> Load(const Device& device, const std::string& spec);

  // It refers to this object.
  wavejit_argument ForLaunch() const;
  // NumPy's name for its numbers, if they are the parameter's to take; or "".
  std::string TypeFor(const wavejit_parameter_info& parameter) const;
  // Where its buffer is to be saved, if anywhere, and a view of it.
  std::optional<OutputFiles::Content> Output() const;

  // Null unless it is a buffer.
  const DeviceArray* array() const { return array_ ? &*array_ : nullptr; }
  // That of a scalar or of an `out` buffer; otherwise null.
  const ElementType* stated_type() const { return stated_type_; }
  Argument CopyTo(const Device& device) const;

  // Keeps what Restore needs to undo a run.
  void Remember();
  void Restore();

 private:
  absl::Status LoadOut(const Device& device, const std::string& rest);
  absl::Status LoadInOut(const Device& device, const std::string& rest);
  absl::Status LoadForm(const Device& device, const std::string& form, const std::string& rest);

  std::string value_;
  const ElementType* stated_type_ = nullptr;
  std::optional<uint32_t> local_bytes_;
  std::optional<DeviceArray> array_;
  bool starts_zeroed_ = false;
  std::vector<uint8_t> initial_;
  std::optional<std::string> output_path_;
};

// The forms of --arg, for --help.
std::string ArgumentForms();

}  // namespace wavejit::cli

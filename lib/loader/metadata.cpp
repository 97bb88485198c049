#include "lib/loader/metadata.h"

#include <algorithm>
#include <optional>

#include "lib/loader/linker.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/Support/JSON.h"

namespace wavejit {
namespace {

namespace json = llvm::json;
namespace msgpack = llvm::msgpack;

constexpr unsigned kMaxDepth = 32;

// msgpack::Document is undefined for keys that are maps or arrays, so damaged notes cannot use it.
std::optional<json::Value> ReadValue(msgpack::Reader& reader, unsigned depth) {
  msgpack::Object object;
  if (depth > kMaxDepth || !llvm::expectedToOptional(reader.read(object)).value_or(false)) {
    return std::nullopt;
  }
  switch (object.Kind) {
    case msgpack::Type::Int:
      return object.Int;
    case msgpack::Type::UInt:
      return object.UInt;
    case msgpack::Type::Boolean:
      return object.Bool;
    case msgpack::Type::String:
      return json::isUTF8(object.Raw) ? json::Value(object.Raw) : json::fixUTF8(object.Raw);
    case msgpack::Type::Array: {
      json::Array array;
      for (size_t i = 0; i < object.Length; ++i) {
        std::optional<json::Value> element = ReadValue(reader, depth + 1);
        if (!element) return std::nullopt;
        array.push_back(std::move(*element));
      }
      return array;
    }
    case msgpack::Type::Map: {
      json::Object map;
      for (size_t i = 0; i < object.Length; ++i) {
        const std::optional<json::Value> key = ReadValue(reader, depth + 1);
        std::optional<json::Value> value = ReadValue(reader, depth + 1);
        if (!key || !value) return std::nullopt;
        map[key->getAsString().value_or("").str()] = std::move(*value);
      }
      return map;
    }
    default:
      return json::Value(nullptr);
  }
}

std::string Text(const json::Object& map, llvm::StringRef key) {
  return map.getString(key).value_or("").str();
}

// A value that is absent, or is no 32-bit count, gives `otherwise`.
uint32_t Count(const json::Value* value, uint32_t otherwise = 0) {
  const uint64_t count = value != nullptr ? value->getAsUINT64().value_or(~0ULL) : ~0ULL;
  return count <= UINT32_MAX ? static_cast<uint32_t>(count) : otherwise;
}

// All zeros means that no size is required.
std::optional<std::array<uint32_t, 3>> RequiredSize(const json::Object& map, llvm::StringRef key) {
  const json::Array* size = map.getArray(key);
  if (size == nullptr || size->size() != 3 || Count(size->data()) == 0) return std::nullopt;
  return std::array<uint32_t, 3>{Count(size->data()), Count(&(*size)[1]), Count(&(*size)[2])};
}

// AMDGPUUsage, "Code Object V5 Metadata".
void ReadHiddenValue(llvm::StringRef name, KernelArgument& argument) {
  if (name.ends_with("_y")) argument.dimension = 1;
  if (name.ends_with("_z")) argument.dimension = 2;
  argument.hidden_value = llvm::StringSwitch<HiddenValue>(name)
                              .StartsWith("hidden_block_count_", HiddenValue::kGroupCount)
                              .StartsWith("hidden_group_size_", HiddenValue::kGroupSize)
                              .Case("hidden_grid_dims", HiddenValue::kDimensions)
                              .Case("hidden_dynamic_lds_size", HiddenValue::kDynamicLdsBytes)
                              .Case("hidden_private_base", HiddenValue::kScratchApertureHigh)
                              .Case("hidden_shared_base", HiddenValue::kLdsApertureHigh)
                              .Case("hidden_queue_ptr", HiddenValue::kQueueAddress)
                              .Case("hidden_hostcall_buffer", HiddenValue::kHostcallBuffer)
                              .Case("hidden_printf_buffer", HiddenValue::kPrintfBuffer)
                              .Default(HiddenValue::kZero);
}

absl::StatusOr<KernelArgument> ReadArgument(const json::Value& value, const std::string& kernel) {
  const json::Object* map = value.getAsObject();
  if (map == nullptr) return Damaged("an argument of kernel ", kernel, " is not a map");
  KernelArgument argument{.value_kind = Text(*map, ".value_kind"),
                          .name = Text(*map, ".name"),
                          .type_name = Text(*map, ".type_name"),
                          .offset = Count(map->get(".offset"), UINT32_MAX),
                          .size = Count(map->get(".size"), UINT32_MAX),
                          .pointee_alignment = std::max(1U, Count(map->get(".pointee_align")))};
  if (uint64_t{argument.offset} + argument.size > kMaxKernargBytes) {
    return Damaged("an argument of kernel ", kernel, " has no place within the limit of ",
                   kMaxKernargBytes, " bytes");
  }
  const std::optional<ArgumentKind> kind =
      llvm::StringSwitch<std::optional<ArgumentKind>>(argument.value_kind)
          .Case("by_value", ArgumentKind::kValue)
          .Case("global_buffer", ArgumentKind::kBuffer)
          .Case("dynamic_shared_pointer", ArgumentKind::kLocal)
          .Cases({"image", "sampler", "pipe", "queue"}, ArgumentKind::kOpaque)
          .StartsWith("hidden_", ArgumentKind::kHidden)
          .Default(std::nullopt);
  if (!kind) {
    return Damaged("kernel ", kernel, " has an argument of kind '", argument.value_kind, "'");
  }
  argument.kind = *kind;
  if (argument.kind == ArgumentKind::kHidden) ReadHiddenValue(argument.value_kind, argument);
  argument.read_only =
      argument.kind == ArgumentKind::kBuffer &&
      (map->getBoolean(".is_const").value_or(false) || Text(*map, ".address_space") == "constant" ||
       Text(*map, ".actual_access") == "read_only");
  return argument;
}

absl::StatusOr<KernelMetadata> ReadKernel(const json::Value& value) {
  const json::Object* map = value.getAsObject();
  if (map == nullptr) return Damaged("a kernel's metadata is not a map");
  Kernel kernel{.name = Text(*map, ".name"), .language = Text(*map, ".language")};
  if (const json::Array* arguments = map->getArray(".args")) {
    for (const json::Value& row : *arguments) {
      WAVEJIT_ASSIGN_OR_RETURN(KernelArgument argument, ReadArgument(row, kernel.name));
      (argument.kind == ArgumentKind::kHidden ? kernel.hidden_arguments : kernel.arguments)
          .push_back(std::move(argument));
      kernel.declares_arguments = true;
    }
  }
  if (const uint32_t most = Count(map->get(".max_flat_workgroup_size")); most > 0) {
    kernel.max_workgroup_size = std::min(most, kMaxWorkgroupSize);
  }
  kernel.required_workgroup_size = RequiredSize(*map, ".reqd_workgroup_size");
  kernel.required_cluster_size = RequiredSize(*map, ".cluster_dims");
  kernel.role = llvm::StringSwitch<KernelRole>(Text(*map, ".kind"))
                    .Case("init", KernelRole::kConstructors)
                    .Case("fini", KernelRole::kDestructors)
                    .Default(KernelRole::kNormal);
  kernel.sgpr_count = Count(map->get(".sgpr_count"));
  kernel.vgpr_count = Count(map->get(".vgpr_count"));
  return KernelMetadata{Text(*map, ".symbol"), std::move(kernel)};
}

}  // namespace

absl::StatusOr<Metadata> ParseMetadata(std::span<const uint8_t> note) {
  msgpack::Reader reader(llvm::StringRef(reinterpret_cast<const char*>(note.data()), note.size()));
  const std::optional<json::Value> root = ReadValue(reader, 0);
  const json::Object* map = root ? root->getAsObject() : nullptr;
  const json::Array* rows = map != nullptr ? map->getArray("amdhsa.kernels") : nullptr;
  if (rows == nullptr) return Damaged("its metadata is not a MsgPack map with amdhsa.kernels");
  Metadata metadata;
  for (const json::Value& row : *rows) {
    WAVEJIT_ASSIGN_OR_RETURN(metadata.kernels.emplace_back(), ReadKernel(row));
  }
  if (const json::Array* formats = map->getArray("amdhsa.printf")) {
    for (const json::Value& format : *formats)
      metadata.printf_formats.push_back(format.getAsString().value_or("").str());
  }
  return metadata;
}

}  // namespace wavejit

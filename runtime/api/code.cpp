#include "runtime/api/code.h"

#include <array>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/loader/parameter_types.h"
#include "lib/loader/source.h"
#include "runtime/api/boundary.h"

namespace wavejit {
namespace {

wavejit_parameter_kind ParameterKind(ArgumentKind kind) {
  switch (kind) {
    case ArgumentKind::kValue:
      return WAVEJIT_PARAMETER_VALUE;
    case ArgumentKind::kBuffer:
      return WAVEJIT_PARAMETER_BUFFER;
    case ArgumentKind::kLocal:
      return WAVEJIT_PARAMETER_LOCAL;
    default:
      return WAVEJIT_PARAMETER_OPAQUE;
  }
}

absl::StatusOr<HiddenLayout> ToHiddenLayout(wavejit_hidden_arguments layout) {
  switch (layout) {
    case WAVEJIT_HIDDEN_ARGUMENTS_UNSTATED:
      return HiddenLayout::kUnstated;
    case WAVEJIT_HIDDEN_ARGUMENTS_STANDARD:
      return HiddenLayout::kStandard;
    case WAVEJIT_HIDDEN_ARGUMENTS_LIBCLC:
      return HiddenLayout::kLibclc;
  }
  return absl::InvalidArgumentError(absl::StrCat("unknown 'hidden_arguments' ", layout));
}

absl::StatusOr<SourceOptions> ToSourceOptions(const wavejit_code_options& options) {
  if (options.wave_size != 0 && options.wave_size != 64) {
    return absl::InvalidArgumentError(
        absl::StrCat("'wave_size' is ", options.wave_size, "; give 64, or 0 for the target's own"));
  }
  SourceOptions source = {.target = options.target == nullptr ? "" : options.target,
                          .wave64 = options.wave_size == 64,
                          .kernel = options.kernel == nullptr ? "" : options.kernel};
  WAVEJIT_ASSIGN_OR_RETURN(source.hidden_layout, ToHiddenLayout(options.hidden_arguments));
  if (options.clang_option_count != 0) WAVEJIT_REQUIRE(options.clang_options);
  for (const char* clang_option : std::span(options.clang_options, options.clang_option_count)) {
    WAVEJIT_REQUIRE(clang_option);
    source.clang_options.emplace_back(clang_option);
  }
  return source;
}

absl::StatusOr<CodeObject> LoadBytes(std::string_view bytes, wavejit_language language,
                                     const SourceOptions& source) {
  switch (language) {
    case WAVEJIT_LANGUAGE_CODE_OBJECT:
      return LoadElf({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()}, source);
    case WAVEJIT_LANGUAGE_ASSEMBLY:
      return LoadAssembly(bytes, source);
    case WAVEJIT_LANGUAGE_OPENCL:
      return LoadOpenCl(bytes, source);
  }
  return absl::InvalidArgumentError(absl::StrCat("unknown language ", language));
}

New<wavejit_code> NewCode(absl::StatusOr<CodeObject> object) {
  WAVEJIT_RETURN_IF_ERROR(object.status());
  return std::make_unique<wavejit_code>(std::make_shared<DescribedCode>(*std::move(object)));
}

}  // namespace

DescribedCode::DescribedCode(CodeObject object) : object_(std::move(object)) {
  for (const Kernel& kernel : object_.kernels) Describe(kernel);
  for (const Symbol& symbol : object_.symbols) {
    if (symbol.kind != SymbolKind::kVariable || symbol.IsInternal()) continue;
    globals_.Add({symbol.name.c_str(), symbol.size});
  }
  info_ = {.target = object_.target->name.c_str(),
           .version = object_.version,
           .kernel_count = kernels_.size(),
           .kernels = kernels_.data(),
           .global_count = globals_.size(),
           .globals = globals_.data()};
}

Functions& DescribedCode::functions() const {
  std::call_once(has_functions_, [this] { functions_ = std::make_unique<Functions>(object_); });
  return *functions_;
}

void DescribedCode::Describe(const Kernel& kernel) {
  InfoArray<wavejit_parameter_info>& parameters = parameters_.emplace_back();
  for (const KernelArgument& argument : kernel.arguments) {
    parameters.Add({argument.name.c_str(), argument.type_name.c_str(), ParameterKind(argument.kind),
                    argument.offset, argument.size, argument.element.c_str(), argument.lanes});
  }
  const auto block = kernel.required_workgroup_size.value_or(std::array<uint32_t, 3>{});
  const auto cluster = kernel.required_cluster_size.value_or(std::array<uint32_t, 3>{});
  kernels_.Add({.name = kernel.name.c_str(),
                .parameter_count = parameters.size(),
                .parameters = parameters.data(),
                .declares_parameters = kernel.declares_arguments ? 1U : 0U,
                .wave_size = kernel.descriptor.wave_size(),
                .vgprs = kernel.vgpr_count,
                .sgprs = kernel.sgpr_count,
                .lds_bytes = kernel.descriptor.group_segment_size,
                .scratch_bytes = kernel.descriptor.private_segment_size,
                .kernarg_bytes = kernel.descriptor.kernarg_size,
                .max_block_size = kernel.max_workgroup_size,
                .required_block = {block[0], block[1], block[2]},
                .obstacle = kernel.obstacle.c_str(),
                .required_cluster = {cluster[0], cluster[1], cluster[2]}});
}

}  // namespace wavejit

wavejit_status wavejit_code_from_file(const char* path, const wavejit_code_options* options,
                                      wavejit_code** code) {
  return wavejit::GuardNew(code, [&]() -> wavejit::New<wavejit_code> {
    WAVEJIT_REQUIRE(path);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    WAVEJIT_ASSIGN_OR_RETURN(const auto source, wavejit::ToSourceOptions(known));
    return wavejit::NewCode(wavejit::LoadFile(path, source));
  });
}

wavejit_status wavejit_code_from_bytes(const void* bytes, size_t size, wavejit_language language,
                                       const wavejit_code_options* options, wavejit_code** code) {
  return wavejit::GuardNew(code, [&]() -> wavejit::New<wavejit_code> {
    WAVEJIT_REQUIRE(bytes);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    WAVEJIT_ASSIGN_OR_RETURN(const auto source, wavejit::ToSourceOptions(known));
    return wavejit::NewCode(
        wavejit::LoadBytes({static_cast<const char*>(bytes), size}, language, source));
  });
}

wavejit_status wavejit_parameter_check_type(const wavejit_parameter_info* parameter,
                                            const char* type) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(parameter);
    WAVEJIT_REQUIRE(parameter->element);
    WAVEJIT_REQUIRE(type);
    const bool is_array = parameter->kind != WAVEJIT_PARAMETER_VALUE;
    if (wavejit::Fits(type, parameter->element, is_array)) return absl::OkStatus();
    return absl::InvalidArgumentError(
        is_array
            ? absl::StrCat("expected an array of ", parameter->element, ", but its dtype is ", type)
            : absl::StrCat("expected ", parameter->element, ", but got ", type));
  });
}

void wavejit_code_destroy(wavejit_code* code) { delete code; }

wavejit_status wavejit_code_get_info(const wavejit_code* code, const wavejit_code_info** info) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(code);
    WAVEJIT_REQUIRE(info);
    *info = &code->shared->info();
    return absl::OkStatus();
  });
}

wavejit_status wavejit_code_find_kernel(const wavejit_code* code, const char* name,
                                        const wavejit_kernel_info** info) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(code);
    WAVEJIT_REQUIRE(info);
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Kernel* found,
                             code->shared->object().FindKernel(name == nullptr ? "" : name));
    *info = &code->shared->info(*found);
    return absl::OkStatus();
  });
}

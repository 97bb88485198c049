#include <cstdlib>

#include "lib/loader/bundle.h"
#include "lib/loader/code_object.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::span file(data, size);
  if (wavejit::MayHoldBundles(file)) wavejit::Unbundle(file).IgnoreError();
  const absl::StatusOr<wavejit::CodeObject> code = wavejit::ParseCodeObject(file);
  if (!code.ok()) return 0;
  for (const wavejit::Kernel& kernel : code->kernels) {
    const wavejit::Section* text = code->FindSection(kernel.entry_offset());
    if (text == nullptr || !text->executable) std::abort();
    code->SourceOf(kernel.entry_offset());
  }
  return 0;
}

#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "lib/loader/code_object.h"
#include "runtime/api/functions.h"
#include "runtime/api/info_array.h"
#include "wavejit/wavejit.h"

namespace wavejit {

// A code object with the C API's description of it.
class DescribedCode {
 public:
  explicit DescribedCode(CodeObject object);

  const CodeObject& object() const { return object_; }
  const wavejit_code_info& info() const { return info_; }
  // `kernel` is one of object().kernels.
  const wavejit_kernel_info& info(const Kernel& kernel) const {
    return *info_.kernels[&kernel - object_.kernels.data()];
  }
  // Found when they are first asked for.
  Functions& functions() const;

 private:
  void Describe(const Kernel& kernel);

  CodeObject object_;
  std::deque<InfoArray<wavejit_parameter_info>> parameters_;
  InfoArray<wavejit_kernel_info> kernels_;
  InfoArray<wavejit_global_info> globals_;
  wavejit_code_info info_ = {};
  mutable std::once_flag has_functions_;
  mutable std::unique_ptr<Functions> functions_;
};

}  // namespace wavejit

struct wavejit_code {
  std::shared_ptr<const wavejit::DescribedCode> shared;
};

#include "tools/wavejit/code_flags.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "wavejit/inspect.hpp"

namespace wavejit::cli {

std::vector<Option> WithClangFlags(std::vector<Option> own, std::vector<std::string>& clang) {
  own.insert(
      own.end(),
      {{"-D", "NAME[=VALUE]", "Define a macro", StoreEach(clang, "-D"), Occurs::kAnyNumber},
       {"-I", "FOLDER", "Look there for headers", StoreEach(clang, "-I"), Occurs::kAnyNumber},
       {"--clang", "OPTION", "Pass an option on, as in --clang=-cl-std=CL2.0", StoreEach(clang),
        Occurs::kAnyNumber}});
  return own;
}

std::vector<Option> CodeFlags::Around(std::vector<Option> own, Occurs file_occurs) {
  const Store store_layout = [this](const std::string& text) {
    if (text != "standard" && text != "libclc")
      return BadInput("'", text, "' is not standard or libclc");
    options.hidden_arguments =
        text == "libclc" ? WAVEJIT_HIDDEN_ARGUMENTS_LIBCLC : WAVEJIT_HIDDEN_ARGUMENTS_STANDARD;
    return absl::OkStatus();
  };
  own.insert(own.begin(),
             {{"FILE", "PATH", "A code object, a HIP program or library, or source (.s, .cl, .hip)",
               StoreText(path), file_occurs},
              {"--target", "T", "The GPU, such as gfx1100. Default: the one that FILE names",
               StoreText(options.target)},
              {"--kernel", "NAME", "Which of FILE's kernels", StoreText(kernel)},
              {"--hidden-arguments", "standard|libclc",
               "The layout that compiled OpenCL kernels read", store_layout}});
  own.insert(own.end(), {{"--wave64", "", "Build source for waves of 64 lanes",
                          StoreWave64(options.wave_size)},
                         {"-O", "LEVEL", "Optimise source at this level. Default: 3",
                          StoreEach(options.clang_options, "-O")}});
  return WithClangFlags(std::move(own), options.clang_options);
}

Code CodeFlags::Load() const {
  CodeOptions chosen = options;
  chosen.kernel = kernel;
  return Code::FromFile(path, chosen);
}

std::vector<Code> CodeFlags::LoadAll() const {
  std::vector<Code> all;
  std::error_code unreadable;
  // A pipe can be read only once.
  if (std::filesystem::is_regular_file(path, unreadable)) {
    const Bundle bundle(path, options.target);
    for (const wavejit_bundled_code* entry : bundle.entries()) {
      try {
        Code code = Code::FromBytes({static_cast<const char*>(entry->bytes), entry->size},
                                    WAVEJIT_LANGUAGE_CODE_OBJECT, options);
        const wavejit_kernel_info* found = nullptr;
        if (kernel.empty() ||
            wavejit_code_find_kernel(code.get(), kernel.c_str(), &found) == WAVEJIT_OK) {
          all.push_back(std::move(code));
        }
      } catch (const Error& error) {
        std::cerr << "wavejit: warning: skipping code for " << entry->target << ": " << error.what()
                  << '\n';
      }
    }
  }
  if (all.empty()) all.push_back(Load());
  return all;
}

}  // namespace wavejit::cli

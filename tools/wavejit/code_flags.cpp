#include "tools/wavejit/code_flags.h"

namespace wavejit::cli {

std::vector<Option> CodeFlags::Around(std::vector<Option> own, Occurs file_occurs) {
  own.insert(own.begin(),
             {{"FILE", "PATH", "A code object, assembly (.s) or OpenCL C (.cl)", StoreText(path),
               file_occurs},
              {"--target", "T", "The GPU, such as gfx1100. Default: the one that FILE names",
               StoreText(options.target)},
              {"--kernel", "NAME", "Which of FILE's kernels", StoreText(kernel)}});
  std::vector<std::string>& clang = options.clang_options;
  own.insert(
      own.end(),
      {{"--wave64", "", "Build source for waves of 64 lanes", StoreWave64(options.wave_size)},
       {"-D", "NAME[=VALUE]", "Define a macro for OpenCL C", StoreEach(clang, "-D"),
        Occurs::kAnyNumber},
       {"-I", "FOLDER", "Look there for OpenCL C's headers", StoreEach(clang, "-I"),
        Occurs::kAnyNumber},
       {"-O", "LEVEL", "Optimise OpenCL C at this level. Default: 3", StoreEach(clang, "-O")},
       {"--clang", "OPTION", "Pass an option on, as in --clang=-cl-std=CL2.0", StoreEach(clang),
        Occurs::kAnyNumber}});
  return own;
}

}  // namespace wavejit::cli

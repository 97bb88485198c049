#pragma once

#include <dlfcn.h>

#include "compiler/plugin.h"
#include "tools/wavejit/errors.h"
#include "tools/wavejit/exec/folder.h"

namespace wavejit::cli {

inline absl::StatusOr<const compiler::Plugin*> LoadCompiler() {
  void* library = dlopen(LibraryPath().replace_filename(compiler::kPluginFile).c_str(), RTLD_LAZY);
  const void* plugin = library != nullptr ? dlsym(library, compiler::kPluginSymbol) : nullptr;
  if (plugin == nullptr) return BadInput("cannot load the compiler: ", dlerror());
  return static_cast<const compiler::Plugin*>(plugin);
}

}  // namespace wavejit::cli

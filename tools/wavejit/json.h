#pragma once

#include <string>

#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

namespace wavejit::cli {

// A name or a path may be any bytes.
inline std::string AsUtf8(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

// An object that starts with its schema's version.
inline std::string JsonDocument(int schema,
                                llvm::function_ref<void(llvm::json::OStream&)> write_fields) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("schema", schema);
    write_fields(json);
  });
  return text + '\n';
}

}  // namespace wavejit::cli

# Script: writes OUTPUT, which defines EmbeddedSpecs() with the text of FILES under ROOT.
set(rows "")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} text)
  string(APPEND rows "    {\"specs/${name}\", R\"spec(${text})spec\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"specs/embedded.h\"
std::span<const wavejit::SpecFile> wavejit::EmbeddedSpecs() {
  static const SpecFile files[] = {\n${rows}  };
  return files;
}
")

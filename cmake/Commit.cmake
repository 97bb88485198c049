# Script: writes OUTPUT, which defines BuiltCommit() for the checkout at ROOT, if it has changed.
if(EXISTS ${ROOT}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY ${ROOT} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#include \"runtime/api/commit.h\"
const char* wavejit::BuiltCommit() { return \"${commit}\"; }
")

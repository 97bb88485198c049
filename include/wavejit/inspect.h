// What wavejit supports, what a kernel needs of it, and what its disk cache holds. The conventions
// are those of wavejit.h.
#ifndef WAVEJIT_INSPECT_H_
#define WAVEJIT_INSPECT_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include "wavejit/wavejit.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// ---- Instructions

// What an instruction's meaning rests on.
typedef enum wavejit_evidence {
  WAVEJIT_EVIDENCE_MANUAL = 0,
  WAVEJIT_EVIDENCE_MEASURED = 1,  // Published captures from a GPU of this generation.
  WAVEJIT_EVIDENCE_INFERRED = 2,  // A compiler's code, or another generation's captures.
} wavejit_evidence;

typedef struct wavejit_isa_instruction {
  const char* mnemonic;
  const char* example;  // As disassembled. It shows the operands' widths; its registers may clash.
  wavejit_fidelity fidelity;
  wavejit_evidence evidence;  // Unless it is unsupported.
} wavejit_isa_instruction;

typedef struct wavejit_isa {
  const char* target;
  uint32_t wave_size;
  size_t count;
  const wavejit_isa_instruction* const* instructions;  // Sorted by mnemonic.
} wavejit_isa;

// Every instruction that LLVM has for the target. A `wave_size` of 0 is the target's own.
wavejit_status wavejit_isa_create(const char* target, uint32_t wave_size, const wavejit_isa** isa);
void wavejit_isa_destroy(const wavejit_isa* isa);

// Lists the instructions that some path from a kernel's entry reaches, so data among the code is
// left out. A call through a register counts as reaching every function that is no kernel. The
// kernel can run if none is unsupported or undecodable. `kernel` may be NULL if there is only one.
wavejit_status wavejit_listing_from_entry(const wavejit_code* code, const char* kernel,
                                          const wavejit_listing** listing);

// The same walk, in brief: lists the first instruction of each mnemonic that is not exact, and
// counts all in `reached`. For every kernel of a code object, the time is linear in its size.
wavejit_status wavejit_listing_of_inexact(const wavejit_code* code, const char* kernel,
                                          uint64_t* reached, const wavejit_listing** listing);

// ---- Offload bundles

typedef struct wavejit_bundled_code {
  const char* target;  // With its settings, as in "gfx90a:xnack-".
  const void* bytes;
  size_t size;
} wavejit_bundled_code;

typedef struct wavejit_bundle {
  size_t count;
  const wavejit_bundled_code* const* entries;
} wavejit_bundle;

// The code objects in a bundle, program or library; none if the file is of another kind. A `target`
// that is not NULL keeps those that it runs.
wavejit_status wavejit_bundle_from_file(const char* path, const char* target,
                                        const wavejit_bundle** bundle);
void wavejit_bundle_destroy(const wavejit_bundle* bundle);

// ---- The disk cache of native code

typedef struct wavejit_cache_info {
  const char* folder;  // "" if the environment names none.
  uint64_t entries;
  uint64_t bytes;  // Each file counts as whole blocks of 4 KiB.
  uint64_t limit_bytes;
} wavejit_cache_info;

wavejit_status wavejit_cache_get_info(const wavejit_cache_info** info);
void wavejit_cache_info_destroy(const wavejit_cache_info* info);
// Removes wavejit's own files and no others. Running processes are not disturbed.
wavejit_status wavejit_cache_clear(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif  // WAVEJIT_INSPECT_H_

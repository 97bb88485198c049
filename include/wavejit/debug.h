// A launch under the debugger. The conventions are those of wavejit.h.
#ifndef WAVEJIT_DEBUG_H_
#define WAVEJIT_DEBUG_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include "wavejit/replay.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct wavejit_debugger wavejit_debugger;

// The launch starts when a command says so, and runs in tier 1 on one thread. The options'
// `control`, `poll` and `print` are not used. The arguments' host memory must outlive the debugger.
// A checker gets its report when the kernel first ends or faults.
wavejit_status wavejit_debugger_create(const wavejit_kernel* kernel,
                                       const wavejit_launch_options* options,
                                       const wavejit_argument* arguments, size_t argument_count,
                                       wavejit_debugger** debugger);
wavejit_status wavejit_debugger_from_replay(wavejit_replay* replay,
                                            const wavejit_launch_options* options,
                                            wavejit_debugger** debugger);
// Memory stays as the kernel has left it so far.
void wavejit_debugger_destroy(wavejit_debugger* debugger);

typedef struct wavejit_answer {
  const char* text;     // For a person.
  const char* json;     // The same for a program.
  const char* printed;  // By the kernel, since the last answer.
} wavejit_answer;

// Carries out one command of docs/debugging.md. A fault is an answer. A command that cannot be
// carried out is WAVEJIT_ERROR_INPUT, and the debugger goes on. While the kernel runs, `poll` is
// called now and then unless it is NULL, and interrupts by giving nonzero.
wavejit_status wavejit_debugger_execute(wavejit_debugger* debugger, const char* command,
                                        int (*poll)(void* context), void* poll_context,
                                        const wavejit_answer** answer);
void wavejit_answer_destroy(const wavejit_answer* answer);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif  // WAVEJIT_DEBUG_H_

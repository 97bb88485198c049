// Runs a launch that `wavejit exec --capture` saved. The conventions are those of wavejit.h.
#ifndef WAVEJIT_REPLAY_H_
#define WAVEJIT_REPLAY_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include "wavejit/wavejit.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// A captured launch with its own memory. It needs no device, and makes one run at a time.
typedef struct wavejit_replay wavejit_replay;

typedef struct wavejit_replay_argument {
  const char* name;  // "" if the metadata has none, and likewise `type`.
  const char* type;
  uint32_t is_buffer;
  uint32_t size;
  uint64_t value;  // Its first 8 bytes, which for a buffer are the address.
} wavejit_replay_argument;

typedef struct wavejit_replay_range {
  uint64_t address;
  uint64_t size;
} wavejit_replay_range;

typedef struct wavejit_replay_info {
  const char* target;
  const char* kernel;
  uint32_t groups[3];
  uint32_t block[3];
  uint32_t lds_bytes;
  uint32_t wave_size;
  size_t argument_count;  // 0 if the kernel's metadata was not known.
  const wavejit_replay_argument* const* arguments;
  size_t saved_count;  // The pages that the launch reached.
  const wavejit_replay_range* const* saved;
  size_t written_count;  // Those of them that it wrote.
  const wavejit_replay_range* const* written;
  uint64_t wave_instructions;  // Of the original.
  const char* fault;           // The kind of fault that stopped the original, or "".
} wavejit_replay_info;

wavejit_status wavejit_replay_from_file(const char* path, wavejit_replay** replay);
void wavejit_replay_destroy(wavejit_replay* replay);
// The result lives as long as the replay.
wavejit_status wavejit_replay_get_info(const wavejit_replay* replay,
                                       const wavejit_replay_info** info);

// Restores the memory, and then acts as wavejit_launch. The options' `groups`, `block`, `lds_bytes`
// and `dimensions` are ignored. A `threads` of 0 is one, as the original had. A `max_instructions`
// of 0 is the limit that stopped the original, or else one far above its count.
wavejit_status wavejit_replay_run(wavejit_replay* replay, const wavejit_launch_options* options,
                                  wavejit_launch_result* result);
// Counts the pages that the original wrote and that now hold other bits, and gives the first's
// address.
wavejit_status wavejit_replay_compare(wavejit_replay* replay, uint64_t* pages, uint64_t* first);
// A view of saved memory, which lives as long as the replay. Before any run, it holds the input.
wavejit_status wavejit_replay_get_memory(const wavejit_replay* replay, uint64_t address,
                                         uint64_t size, wavejit_memory* memory);
wavejit_status wavejit_replay_get_statistics(const wavejit_replay* replay,
                                             const wavejit_statistics** statistics);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif  // WAVEJIT_REPLAY_H_

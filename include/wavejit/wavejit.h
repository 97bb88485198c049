// wavejit's C API: run AMD GPU kernels on the CPU, inside this process.
//
// Errors    A function that can fail returns a status. wavejit_last_error() then names the cause,
//           and handles that the call would have made are NULL.
// Handles   Destroy them in any order, once each; destroying NULL does nothing.
// Threads   Any handle but a wave may be used by several threads at once. Devices are independent,
//           and each runs one launch at a time.
// Growth    Structs gain fields only at their end. In one that you allocate, zero it and set
//           `struct_size` to its sizeof. Zero is each option's default.
#ifndef WAVEJIT_WAVEJIT_H_
#define WAVEJIT_WAVEJIT_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// ---- Errors

typedef enum wavejit_status {
  WAVEJIT_OK = 0,
  WAVEJIT_ERROR_INPUT = 1,  // A bad argument, file or program.
  WAVEJIT_ERROR_OUT_OF_MEMORY = 2,
  WAVEJIT_ERROR_FAULT = 3,      // The kernel faulted: see wavejit_last_fault().
  WAVEJIT_ERROR_CANCELLED = 4,  // If it had started, wavejit_last_fault() says where it was.
  WAVEJIT_ERROR_INTERNAL = 5,
} wavejit_status;

typedef struct wavejit_fault {
  const char* kind;  // A short name, such as "trap".
  const char* kernel;
  const char* instruction;
  const char* cause;
  uint64_t pc;
  uint64_t entry;  // The address of the kernel's first instruction.
  uint32_t workgroup[3];
  uint32_t wave;
  int32_t lane;      // -1 if no one lane is at fault.
  int32_t argument;  // The buffer argument in or beside which `address` lies, or -1.
  int32_t has_address;
  uint64_t address;
} wavejit_fault;

// Both describe this thread's last failed call, and last until its next one.
const char* wavejit_last_error(void);
const wavejit_fault* wavejit_last_fault(void);  // NULL unless a kernel was stopped.

// ---- The engine

typedef struct wavejit_engine_info {
  const char* version;
  const char* commit;
  const char* llvm;
  const char* host_cpu;
  size_t target_count;
  const char* const* targets;
} wavejit_engine_info;

// The result lives as long as the process.
wavejit_status wavejit_engine_get_info(const wavejit_engine_info** info);

// ---- Code: a code object that is on no device yet

typedef struct wavejit_code wavejit_code;

typedef enum wavejit_language {
  WAVEJIT_LANGUAGE_CODE_OBJECT = 0,
  WAVEJIT_LANGUAGE_ASSEMBLY = 1,
  WAVEJIT_LANGUAGE_OPENCL = 2,
} wavejit_language;

// libclc 22 reads the first hidden arguments in a layout of its own, which no metadata declares.
// This says which layout OpenCL kernels use. Other kernels always follow their metadata.
typedef enum wavejit_hidden_arguments {
  WAVEJIT_HIDDEN_ARGUMENTS_UNSTATED = 0,  // A compiled kernel that may be libclc's cannot launch.
  WAVEJIT_HIDDEN_ARGUMENTS_STANDARD = 1,
  WAVEJIT_HIDDEN_ARGUMENTS_LIBCLC = 2,
} wavejit_hidden_arguments;

typedef struct wavejit_code_options {
  size_t struct_size;
  const char* target;  // As in "gfx1100". NULL takes it from the code; OpenCL C gets gfx1100.
  uint32_t wave_size;  // For source: 64, or 0 for the target's own.
  size_t clang_option_count;
  const char* const* clang_options;  // For source, as in "-DN=4" or "-O0".
  const char* kernel;                // Picks among the code objects in a bundle. May be NULL.
  wavejit_hidden_arguments hidden_arguments;
} wavejit_code_options;

typedef enum wavejit_parameter_kind {
  WAVEJIT_PARAMETER_VALUE = 0,
  WAVEJIT_PARAMETER_BUFFER = 1,
  WAVEJIT_PARAMETER_LOCAL = 2,   // A __local pointer.
  WAVEJIT_PARAMETER_OPAQUE = 3,  // An image, sampler, pipe or queue.
} wavejit_parameter_kind;

typedef struct wavejit_parameter_info {
  const char* name;  // "" if the metadata has none, and likewise `type`.
  const char* type;
  wavejit_parameter_kind kind;
  uint32_t offset;
  uint32_t size;
  // NumPy's name for its numbers, or for those that it points at, as in "float32". It is from the
  // metadata, the mangled name or DWARF, and "" if none says.
  const char* element;
  uint32_t lanes;  // Above 1 for a vector.
} wavejit_parameter_info;

// Whether numbers of the type that NumPy names so can stand for the parameter's, unconverted. The
// sign of integers is ignored, and 16-bit types match each other. Arrays of uint8 and pointers to
// bytes match anything.
wavejit_status wavejit_parameter_check_type(const wavejit_parameter_info* parameter,
                                            const char* type);

typedef struct wavejit_kernel_info {
  const char* name;
  size_t parameter_count;  // Without the hidden ones, which a launch fills in.
  const wavejit_parameter_info* const* parameters;
  uint32_t declares_parameters;  // 0 for code without metadata, which takes any arguments.
  uint32_t wave_size;
  uint32_t vgprs;
  uint32_t sgprs;
  uint32_t lds_bytes;
  uint32_t scratch_bytes;  // For each lane.
  uint32_t kernarg_bytes;
  uint32_t max_block_size;
  uint32_t required_block[3];    // Zeros if any shape will do.
  const char* obstacle;          // Why every launch will be refused, or "".
  uint32_t required_cluster[3];  // In workgroups; zeros if the metadata gives none.
} wavejit_kernel_info;

typedef struct wavejit_global_info {
  const char* name;
  uint64_t size;
} wavejit_global_info;

typedef struct wavejit_code_info {
  const char* target;
  uint32_t version;  // Of the code object's format.
  size_t kernel_count;
  const wavejit_kernel_info* const* kernels;
  size_t global_count;
  const wavejit_global_info* const* globals;
} wavejit_code_info;

// A file is a code object, an offload bundle or a program that holds some, assembly (.s or
// .amdgcn), OpenCL C (.cl) or HIP (.hip). `options` may be NULL.
// `bytes` is not needed after the call.
wavejit_status wavejit_code_from_file(const char* path, const wavejit_code_options* options,
                                      wavejit_code** code);
wavejit_status wavejit_code_from_bytes(const void* bytes, size_t size, wavejit_language language,
                                       const wavejit_code_options* options, wavejit_code** code);
void wavejit_code_destroy(wavejit_code* code);
// Both results live as long as the code. `name` may be NULL if there is one kernel.
wavejit_status wavejit_code_get_info(const wavejit_code* code, const wavejit_code_info** info);
wavejit_status wavejit_code_find_kernel(const wavejit_code* code, const char* name,
                                        const wavejit_kernel_info** info);

// ---- Disassembly

typedef enum wavejit_fidelity {
  WAVEJIT_FIDELITY_EXACT = 0,
  WAVEJIT_FIDELITY_APPROXIMATE = 1,  // Close to the hardware's result.
  WAVEJIT_FIDELITY_UNSUPPORTED = 2,  // A fault when a wave reaches it.
  WAVEJIT_FIDELITY_UNDECODABLE = 3,  // A word that is no instruction; a fault too.
} wavejit_fidelity;

typedef struct wavejit_instruction {
  const char* function;  // The kernel or function that holds it.
  uint64_t offset;       // From the start of that function.
  const uint8_t* bytes;
  uint32_t size;
  uint32_t wave_size;
  const char* text;
  const char* mnemonic;
  wavejit_fidelity fidelity;
} wavejit_instruction;

typedef struct wavejit_listing {
  const char* target;
  size_t count;
  const wavejit_instruction* const* instructions;
} wavejit_listing;

// Lists one kernel or function, or all of them if `function` is NULL.
wavejit_status wavejit_listing_from_code(const wavejit_code* code, const char* function,
                                         const wavejit_listing** listing);
// Lists bare instructions such as "v_add_f32 v0, v1, v2". A `wave_size` of 0 is the target's own.
wavejit_status wavejit_listing_from_text(const char* text, const char* target, uint32_t wave_size,
                                         const wavejit_listing** listing);
void wavejit_listing_destroy(const wavejit_listing* listing);

// One instruction at each stage of its translation.
typedef struct wavejit_explanation {
  const char* pcode;
  const char* ir;
  const char* host_assembly;
} wavejit_explanation;

wavejit_status wavejit_listing_explain(const wavejit_listing* listing, size_t index,
                                       const wavejit_explanation** explanation);
void wavejit_explanation_destroy(const wavejit_explanation* explanation);

// A kernel at one point of tier 2's pipeline. The text is for people, and its form may change.
typedef struct wavejit_stage {
  const char* name;  // "lowering", a pass, or "host".
  const char* text;
} wavejit_stage;

typedef struct wavejit_stages {
  size_t count;
  const wavejit_stage* const* stages;
} wavejit_stages;

// Compiles a kernel for workgroups of `block`, which is three sizes. If that is NULL, they have the
// size that the kernel requires, or else up to 256 work-items in x.
wavejit_status wavejit_code_explain(const wavejit_code* code, const char* kernel,
                                    const uint32_t* block, const wavejit_stages** stages);
void wavejit_stages_destroy(const wavejit_stages* stages);

// ---- Devices and memory

typedef struct wavejit_device wavejit_device;
typedef struct wavejit_buffer wavejit_buffer;

wavejit_status wavejit_device_create(const char* target, wavejit_device** device);
void wavejit_device_destroy(wavejit_device* device);

// A target with no model of its own has the figures of the nearest one.
typedef struct wavejit_device_properties {
  size_t struct_size;
  const char* target;  // Both live as long as the process.
  const char* model;   // As in "MI300X".
  uint32_t wave_size;
  uint32_t max_block_size;
  uint32_t lds_bytes;  // The most for one workgroup.
  uint32_t compute_units;
  uint32_t waves_per_unit;
  uint32_t clock_mhz;
  uint32_t memory_clock_mhz;
  uint32_t memory_bus_bits;
  uint64_t memory_bytes;
  uint64_t l2_bytes;
} wavejit_device_properties;

wavejit_status wavejit_device_get_properties(const wavejit_device* device,
                                             wavejit_device_properties* properties);

typedef struct wavejit_memory {
  void* host;
  uint64_t address;  // What kernels see.
  uint64_t size;
} wavejit_memory;

enum { WAVEJIT_READ_ONLY = 1 };  // A kernel's store is a fault.

// Each buffer has GPU addresses of its own, far from any other, so an overrun is a fault.
// Allocated memory starts zeroed. Registered memory is not copied, may overlap other buffers, and
// must outlive the buffer and any wave that was given it.
wavejit_status wavejit_buffer_allocate(wavejit_device* device, size_t size,
                                       wavejit_buffer** buffer);
wavejit_status wavejit_buffer_register(wavejit_device* device, void* host, size_t size,
                                       uint32_t flags, wavejit_buffer** buffer);
// Waits for the device's running launch.
void wavejit_buffer_destroy(wavejit_buffer* buffer);
wavejit_status wavejit_buffer_get_memory(const wavejit_buffer* buffer, wavejit_memory* memory);

// ---- Modules: code on a device, with its own globals

typedef struct wavejit_module wavejit_module;
typedef struct wavejit_kernel wavejit_kernel;

// Runs the code's constructors, so it may fail with a fault.
wavejit_status wavejit_module_load(wavejit_device* device, const wavejit_code* code,
                                   wavejit_module** module);
void wavejit_module_destroy(wavejit_module* module);
// Gives every global the value that it had after loading. Waits for the device's running launch.
wavejit_status wavejit_module_reset(wavejit_module* module);
// The memory lives as long as the module.
wavejit_status wavejit_module_find_global(const wavejit_module* module, const char* name,
                                          wavejit_memory* memory);

// `name` may be NULL if the module has one kernel. A kernel keeps its module loaded.
wavejit_status wavejit_kernel_create(const wavejit_module* module, const char* name,
                                     wavejit_kernel** kernel);
void wavejit_kernel_destroy(wavejit_kernel* kernel);
// The result lives as long as the kernel.
wavejit_status wavejit_kernel_get_info(const wavejit_kernel* kernel,
                                       const wavejit_kernel_info** info);

// Totals since a module was loaded.
typedef struct wavejit_statistics {
  uint64_t launches;
  uint64_t wave_instructions;
  uint64_t patterns;  // Distinct native functions that its instructions use.
  double decode_seconds;
  double compile_seconds;
  double run_seconds;
  size_t approximate_count;
  const char* const* approximate;  // The approximate instructions reached, sorted.
} wavejit_statistics;

wavejit_status wavejit_module_get_statistics(const wavejit_module* module,
                                             const wavejit_statistics** statistics);
void wavejit_statistics_destroy(const wavejit_statistics* statistics);

// ---- Checkers

// Watches the launches that are given it, and collects what they show. Such a launch runs on one
// thread. A finding is not an error, and does not stop it.
typedef struct wavejit_checker wavejit_checker;

enum {
  WAVEJIT_CHECK_RACE = 1,
  WAVEJIT_CHECK_WAIT = 2,
  WAVEJIT_CHECK_UNINIT = 4,
  WAVEJIT_CHECK_MEMORY = 8,
};

typedef struct wavejit_checker_options {
  size_t struct_size;
  uint32_t checks;
  uint32_t profiles;
  const char* trace_path;     // Gets instructions as text, or a timeline if it ends in .json.
  const char* trace_filter;   // As in "kernel=gemm group=1,0 wave=0 op=ds_".
  const char* suppress_path;  // A file that lists findings to leave out.
} wavejit_checker_options;

typedef struct wavejit_checker_report {
  size_t finding_count;
  const char* findings;  // This and `profile` are for a person.
  const char* profile;
  const char* json;  // Both.
} wavejit_checker_report;

wavejit_status wavejit_checker_create(const wavejit_checker_options* options,
                                      wavejit_checker** checker);
void wavejit_checker_destroy(wavejit_checker* checker);
// Adds the `json` of another checker's report.
wavejit_status wavejit_checker_merge(wavejit_checker* checker, const char* json);
wavejit_status wavejit_checker_get_report(wavejit_checker* checker,
                                          const wavejit_checker_report** report);
void wavejit_checker_report_destroy(const wavejit_checker_report* report);

typedef struct wavejit_page {
  const char* html;
} wavejit_page;

// The profile as one page, with the lines of the source files that it names.
wavejit_status wavejit_checker_get_page(wavejit_checker* checker, const wavejit_page** page);
void wavejit_page_destroy(const wavejit_page* page);

// ---- Launches

// Watches and cancels a launch from another thread.
typedef struct wavejit_control wavejit_control;

wavejit_status wavejit_control_create(wavejit_control** control);
void wavejit_control_destroy(wavejit_control* control);
// Stops the launch that has this control, and any later one. A signal handler may call it.
wavejit_status wavejit_control_cancel(wavejit_control* control);
// Counts the workgroups of the current or last launch.
wavejit_status wavejit_control_get_progress(const wavejit_control* control, uint64_t* finished,
                                            uint64_t* total);

// A pointer parameter also takes a value, which is then the address itself.
// Arguments that overlap on the host overlap in the same way on the device, and a byte that any of
// them may write is writable. They lie in a buffer among them that holds them all, or else at
// addresses that last for the launch.
typedef enum wavejit_argument_kind {
  WAVEJIT_ARGUMENT_VALUE = 0,           // `size` bytes at `data`.
  WAVEJIT_ARGUMENT_BUFFER = 1,          // The wavejit_buffer `data`, from byte `size`; or NULL.
  WAVEJIT_ARGUMENT_LOCAL = 2,           // `size` bytes of LDS.
  WAVEJIT_ARGUMENT_HOST = 3,            // `size` bytes at `data`, registered for this launch.
  WAVEJIT_ARGUMENT_HOST_READ_ONLY = 4,  // The same, and a store is a fault.
} wavejit_argument_kind;

// This struct and wavejit_memory never grow.
typedef struct wavejit_argument {
  wavejit_argument_kind kind;
  const void* data;
  size_t size;
} wavejit_argument;

typedef enum wavejit_tier {
  WAVEJIT_TIER_AUTO = 0,
  WAVEJIT_TIER_PATTERNS = 1,
  WAVEJIT_TIER_REGIONS = 2,
} wavejit_tier;

// How float matrix and dot products add up.
typedef enum wavejit_matrix {
  WAVEJIT_MATRIX_EXACT = 0,  // As the hardware does, where there is a model of it.
  WAVEJIT_MATRIX_FAST = 1,   // By a chain of FMAs, which is approximate.
} wavejit_matrix;

typedef struct wavejit_launch_options {
  size_t struct_size;
  uint32_t groups[3];  // Workgroups; each at least 1.
  uint32_t block[3];   // Work-items in a workgroup; each at least 1.
  uint32_t lds_bytes;  // Dynamic LDS.
  uint32_t threads;    // 0 is one for each core.
  wavejit_tier tier;
  uint32_t dimensions;        // What get_work_dim() gives. 0 is the last dimension above 1.
  uint64_t max_instructions;  // Over all waves. 0 is no limit.
  wavejit_control* control;
  // Called on the launching thread about every 50 ms, and must not use the device. A result other
  // than 0 cancels the launch. An interpreter runs its signal handlers here.
  int (*poll)(void* poll_context);
  void* poll_context;
  wavejit_checker* checker;
  // Promises that no other thread writes the kernel's memory. Waves that spin on it while others
  // wait at a barrier are then a deadlock.
  uint64_t private_memory;
  // Gets the text of the kernel's printf, on the launching thread, and must not use the device.
  // NULL sends it to standard output.
  void (*print)(void* print_context, const char* text);
  void* print_context;
  // One for each argument, for faults and findings. NULL keeps the metadata's.
  const char* const* argument_names;
  // Host memory that the kernel may reach besides its arguments, such as the whole of an array of
  // which an argument is a part. The kinds are WAVEJIT_ARGUMENT_HOST and ..._HOST_READ_ONLY.
  const wavejit_argument* more_memory;
  size_t more_memory_count;
  // Puts the launch's host memory at its host addresses, so that it may hold the host's pointers.
  // An overrun can then reach a neighbour.
  uint64_t at_host_addresses;
  uint64_t matrix;  // A wavejit_matrix.
  // Workgroups in each cluster, on gfx1250. Zeros mean what the kernel's metadata says, or else
  // none.
  uint64_t cluster[3];
} wavejit_launch_options;

typedef struct wavejit_launch_result {
  size_t struct_size;
  uint64_t wave_instructions;
  double run_seconds;  // Without the time spent compiling.
} wavejit_launch_result;

// Returns when the kernel has ended. `result` may be NULL, and is filled in after a fault too.
wavejit_status wavejit_launch(const wavejit_kernel* kernel, const wavejit_launch_options* options,
                              const wavejit_argument* arguments, size_t argument_count,
                              wavejit_launch_result* result);

// ---- Single stepping

// The first wave of a launch, alone and stopped at its first instruction.
typedef struct wavejit_wave wavejit_wave;

typedef enum wavejit_step {
  WAVEJIT_STEP_CONTINUE = 0,
  WAVEJIT_STEP_BARRIER = 1,  // The wave has passed one.
  WAVEJIT_STEP_ENDED = 2,
} wavejit_step;

// The arrays are the wave's own: write to them to change it.
typedef struct wavejit_wave_state {
  size_t struct_size;
  uint64_t pc;
  uint64_t wave_instructions;
  uint32_t scc;
  uint32_t mode;
  uint32_t wave_size;
  uint32_t sgpr_count;
  uint32_t vgpr_count;
  uint32_t lds_bytes;
  uint32_t* sgprs;  // By operand number: VCC is 106 and EXEC is 126.
  uint32_t* vgprs;  // As [register][lane].
  uint8_t* lds;
} wavejit_wave_state;

wavejit_status wavejit_wave_create(const wavejit_kernel* kernel,
                                   const wavejit_launch_options* options,
                                   const wavejit_argument* arguments, size_t argument_count,
                                   wavejit_wave** wave);
void wavejit_wave_destroy(wavejit_wave* wave);
// Executes one instruction.
wavejit_status wavejit_wave_step(wavejit_wave* wave, wavejit_step* step);
wavejit_status wavejit_wave_get_state(wavejit_wave* wave, wavejit_wave_state* state);
// Takes `pc`, `scc` and `mode` from the state.
wavejit_status wavejit_wave_set_state(wavejit_wave* wave, const wavejit_wave_state* state);

// ---- Bare code: instructions with no code object, on the host's own addresses

// Addresses are trusted: only one in the null page or outside user space is a fault. v0 holds the
// packed work-item id. MODE flushes f32 denormals, and has IEEE and DX10_CLAMP on.
typedef struct wavejit_bare_launch {
  size_t struct_size;
  const char* target;
  const void* code;  // It may be different code at each call.
  size_t code_size;
  uint32_t groups[3];
  uint32_t block[3];
  uint32_t lds_bytes;
  uint32_t scratch_bytes;  // For each lane.
  uint32_t wave_size;      // 0 is the target's own.
  uint32_t sgpr_count;
  const uint32_t* sgprs;  // From s0.
  // The workgroup ids that bits 0 to 2 ask for go in consecutive SGPRs. A target that has its ids
  // in ttmp9 and ttmp7 ignores both fields.
  uint32_t group_id_mask;
  uint32_t group_id_sgpr;
  uint32_t threads;  // These five are as in wavejit_launch_options.
  uint64_t max_instructions;
  wavejit_control* control;
  int (*poll)(void* poll_context);
  void* poll_context;
} wavejit_bare_launch;

// Calls from several threads run at once.
wavejit_status wavejit_bare_run(const wavejit_bare_launch* launch);
// Copies the instructions, but PC-relative loads still read the caller's memory.
wavejit_status wavejit_bare_wave_create(const wavejit_bare_launch* launch, wavejit_wave** wave);

// ---- Lockstep comparison with another emulator

typedef struct wavejit_compare_options {
  size_t struct_size;
  const char* library;        // For dlopen. It has the ABI of wavejit/remu.h.
  uint64_t max_instructions;  // 0 is no limit.
  wavejit_control* control;   // These three are as in wavejit_launch_options.
  int (*poll)(void* poll_context);
  void* poll_context;
} wavejit_compare_options;

typedef struct wavejit_comparison {
  uint32_t differs;
  uint64_t agreed;  // Instructions after which both sides had the same registers.
  uint64_t offset;  // Of the next one, in bytes from where the wave started.
  const char* instruction;
  // As in "v3", "s4", "vcc", "exec", "scc" or "pc" (in dwords); "step" if the library failed,
  // crashed or ended differently.
  const char* register_name;
  int32_t lane;  // -1 for a scalar.
  uint32_t ours;
  uint32_t theirs;
  const char* message;  // All of the above, for a person.
} wavejit_comparison;

// Steps a wave32 that has not run yet, and the same wave in the library, until they differ or end.
// The library runs in a child process, on a copy of memory. A difference is not an error.
wavejit_status wavejit_wave_compare(wavejit_wave* wave, const wavejit_compare_options* options,
                                    const wavejit_comparison** comparison);
void wavejit_comparison_destroy(const wavejit_comparison* comparison);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif  // WAVEJIT_WAVEJIT_H_

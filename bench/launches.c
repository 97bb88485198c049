// Measures launches and loads through the C API, and prints JSON for figures/embedding.py.
// Its argument is a code object whose one kernel is saxpy(y, x, a).
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "wavejit/wavejit.h"

enum { kLanes = 32, kBatches = 100, kBatchLaunches = 1000, kLoads = 1000, kWarmLoads = 10 };
enum { kLaunches = kBatches * kBatchLaunches };

static float x[kLanes];
static float y[kLanes];

static void Require(int condition, const char* failure) {
  if (condition) return;
  fprintf(stderr, "%s\n", failure);
  exit(EXIT_FAILURE);
}

static void Check(wavejit_status status) { Require(status == WAVEJIT_OK, wavejit_last_error()); }

static double Seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

static long ResidentBytes(void) {
  char line[256];
  FILE* file = fopen("/proc/self/statm", "r");
  Require(file != NULL && fgets(line, sizeof line, file) != NULL, "cannot read /proc/self/statm");
  fclose(file);
  char* resident = NULL;
  strtol(line, &resident, 10);
  return strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void Launch(const wavejit_kernel* kernel) {
  const wavejit_launch_options options = {sizeof options, {1, 1, 1}, {kLanes, 1, 1}};
  const float a = 1;
  const wavejit_argument arguments[] = {{WAVEJIT_ARGUMENT_HOST, y, sizeof y},
                                        {WAVEJIT_ARGUMENT_HOST_READ_ONLY, x, sizeof x},
                                        {WAVEJIT_ARGUMENT_VALUE, &a, sizeof a}};
  Check(wavejit_launch(kernel, &options, arguments, 3, NULL));
}

static wavejit_kernel* LoadAndLaunch(wavejit_device* device, const char* path) {
  wavejit_code* code = NULL;
  wavejit_module* module = NULL;
  wavejit_kernel* kernel = NULL;
  Check(wavejit_code_from_file(path, NULL, &code));
  Check(wavejit_module_load(device, code, &module));
  Check(wavejit_kernel_create(module, NULL, &kernel));
  wavejit_module_destroy(module);
  wavejit_code_destroy(code);
  Launch(kernel);
  return kernel;
}

int main(int argc, char** argv) {
  Require(argc == 3, "usage: launches CODE_OBJECT TARGET");
  for (int lane = 0; lane < kLanes; ++lane) x[lane] = 1;
  wavejit_device* device = NULL;
  Check(wavejit_device_create(argv[2], &device));
  wavejit_kernel* kernel = LoadAndLaunch(device, argv[1]);
  for (int i = 0; i < kWarmLoads; ++i) wavejit_kernel_destroy(LoadAndLaunch(device, argv[1]));

  printf("{\"launch_seconds\": [");
  const long cold = ResidentBytes();
  for (int i = 0; i < kLaunches; ++i) Launch(kernel);
  const long warm = ResidentBytes();
  for (int batch = 0; batch < kBatches; ++batch) {
    const double start = Seconds();
    for (int i = 0; i < kBatchLaunches; ++i) Launch(kernel);
    printf("%s%g", batch == 0 ? "" : ", ", (Seconds() - start) / kBatchLaunches);
  }
  const long launched = ResidentBytes();
  for (int i = 0; i < kLoads; ++i) wavejit_kernel_destroy(LoadAndLaunch(device, argv[1]));
  printf("], \"warm_up_growth\": %ld, ", warm - cold);
  printf("\"launches\": %d, \"launch_growth\": %ld, \"loads\": %d, \"load_growth\": %ld}\n",
         kLaunches, launched - warm, kLoads, ResidentBytes() - launched);

  for (int lane = 0; lane < kLanes; ++lane) {
    Require(y[lane] == 1 + kWarmLoads + (2 * kLaunches) + kLoads, "wrong result");
  }
  wavejit_kernel_destroy(kernel);
  wavejit_device_destroy(device);
  return EXIT_SUCCESS;
}

// Compiles a kernel and runs it on an array of this program's.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wavejit/wavejit.h>

static void Check(wavejit_status status) {
  if (status == WAVEJIT_OK) return;
  fprintf(stderr, "%s\n", wavejit_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const char* source =
      "kernel void scale(global float* data, float by) { data[get_global_id(0)] *= by; }";
  wavejit_code* code = NULL;
  wavejit_device* device = NULL;
  wavejit_module* module = NULL;
  wavejit_kernel* kernel = NULL;
  Check(wavejit_code_from_bytes(source, strlen(source), WAVEJIT_LANGUAGE_OPENCL, NULL, &code));
  Check(wavejit_device_create("gfx1100", &device));
  Check(wavejit_module_load(device, code, &module));
  Check(wavejit_kernel_create(module, "scale", &kernel));

  float data[4] = {1, 2, 3, 4};
  const float by = 2.5F;
  const wavejit_argument arguments[] = {{WAVEJIT_ARGUMENT_HOST, data, sizeof data},
                                        {WAVEJIT_ARGUMENT_VALUE, &by, sizeof by}};
  const wavejit_launch_options options = {
      .struct_size = sizeof options, .groups = {1, 1, 1}, .block = {4, 1, 1}};
  Check(wavejit_launch(kernel, &options, arguments, 2, NULL));
  printf("%g %g %g %g\n", data[0], data[1], data[2], data[3]);

  wavejit_kernel_destroy(kernel);
  wavejit_module_destroy(module);
  wavejit_device_destroy(device);
  wavejit_code_destroy(code);
  return EXIT_SUCCESS;
}

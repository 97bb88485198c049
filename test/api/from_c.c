// Shows that the header is C, and that handles may be destroyed in any order.
#include "wavejit/wavejit.h"

wavejit_status LaunchFromC(const char* path, uint32_t* out, uint32_t count) {
  wavejit_code* code = NULL;
  wavejit_device* device = NULL;
  wavejit_module* module = NULL;
  wavejit_kernel* kernel = NULL;
  wavejit_status status = wavejit_code_from_file(path, NULL, &code);
  if (status == WAVEJIT_OK) status = wavejit_device_create("gfx1100", &device);
  if (status == WAVEJIT_OK) status = wavejit_module_load(device, code, &module);
  if (status == WAVEJIT_OK) status = wavejit_kernel_create(module, NULL, &kernel);
  wavejit_device_destroy(device);
  wavejit_code_destroy(code);
  wavejit_module_destroy(module);

  const wavejit_launch_options options = {sizeof options, {1, 1, 1}, {count, 1, 1}};
  const wavejit_argument argument = {WAVEJIT_ARGUMENT_HOST, out, count * sizeof *out};
  if (status == WAVEJIT_OK) status = wavejit_launch(kernel, &options, &argument, 1, NULL);
  wavejit_kernel_destroy(kernel);
  return status;
}

"""These suites are written for a GPU, and know nothing of what runs them."""

import torch

assert torch.cuda.is_available()

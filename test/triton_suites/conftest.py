collect_ignore = ["suites"]  # They run in the Python that has PyTorch.

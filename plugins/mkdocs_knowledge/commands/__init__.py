"""The logic of `check`, `mv`, `new`, `status`, `list`, `export`, `diff` and `init`."""

"""The logic of `export`, `diff` and `init`."""

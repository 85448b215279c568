"""The commands. Each reads its input, calls one function and presents the result."""

"""The outside world: files, feeds and services. Bytes in, plain records out; no Django."""

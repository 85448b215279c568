#!/usr/bin/env python3
"""The same program as the `socialminer` command."""

from socialminer.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())

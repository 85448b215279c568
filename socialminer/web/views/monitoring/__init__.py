"""Setting up monitoring, and looking after its sources."""

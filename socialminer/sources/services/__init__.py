"""Search services. `registry.SERVICES` lists them, and `base.Service` is what they have in common."""

"""Search services. `table.SERVICES` lists them, and `base.Service` is what they have in common."""

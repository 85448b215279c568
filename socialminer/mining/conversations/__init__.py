"""Who leads which discussion, and when: Sahoo, Krishnan and Faloutsos, with a default that goes beyond them."""

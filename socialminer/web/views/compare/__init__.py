"""Compare: brands against each other, and one period against another."""

"""What sets one selection apart from another: rising terms, noise terms and brands."""

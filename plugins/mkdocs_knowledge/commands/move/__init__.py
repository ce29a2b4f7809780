"""`knowledge mv`: plans a move on a simulated vault, verifies it, and then executes it."""

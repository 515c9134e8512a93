"""Tasks: orders that last, and advance by themselves. Each has a file, and `runner` has what they share."""

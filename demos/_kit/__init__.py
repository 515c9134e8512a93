"""What the first-person demos share."""

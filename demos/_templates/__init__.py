"""What `navai new` copies: `common`, and one of the games."""

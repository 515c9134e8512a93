"""The systems. Each declares its columns, is their only writer, and names the others that it needs."""

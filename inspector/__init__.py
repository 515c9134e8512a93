"""Watch, tune, question and rewind agents in a window."""

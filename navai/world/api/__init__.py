"""What programs use: `World`, `Agent`, `Agents`, and the answers that they give."""

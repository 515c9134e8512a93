"""Seeing, hearing and noticing, which all write what an agent remembers."""

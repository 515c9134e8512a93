"""Adapters for other libraries. Each module needs its library, and importing this package loads none of them."""

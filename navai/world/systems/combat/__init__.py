"""Everything that takes health."""

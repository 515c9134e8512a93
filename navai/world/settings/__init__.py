"""Settings: their base class, the groups that the world acts on, and their TOML files."""

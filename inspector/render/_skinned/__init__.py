"""glTF characters. Clips are sampled once into a table, so that the GPU poses every vertex of every copy."""

from navai.inspector.render._skinned.character import Character

__all__ = ["Character"]

"""glTF 2.0.

`_container`, `_fields`, `_buffers`, `_accessors` and `_primitives` decode data and know nothing of levels.
`_hierarchy`, `_posing` and `_reader` walk a scene with them.
"""

from navai.level._gltf._container import GLB_MAGIC
from navai.level._gltf._reader import read_gltf, read_pygltflib

__all__ = ["GLB_MAGIC", "read_gltf", "read_pygltflib"]

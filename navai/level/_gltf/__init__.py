"""glTF 2.0.

`_container`, `_fields`, `_buffers`, `_accessors` and `_primitives` decode data and know nothing of levels.
`_hierarchy`, `_posing`, `_reader` and `_instances` walk a scene with them.
`_images`, `_materials`, `_shading`, `_lights` and `_looks` add what is needed only to draw it, and `_clips`
and `_rig` what is needed to animate it.
"""

from navai.level._gltf._container import GLB_MAGIC
from navai.level._gltf._opening import open_gltf, read_gltf, read_pygltflib
from navai.level._gltf._rig import Rig

__all__ = ["GLB_MAGIC", "Rig", "open_gltf", "read_gltf", "read_pygltflib"]

import pytest

from navai.level import load_level
from tests.level.gltf_builder import GltfBuilder


@pytest.fixture
def gltf():
    return GltfBuilder()


@pytest.fixture
def load(tmp_path):
    """Loads a `GltfBuilder` as level.glb, or text or bytes under a given file name."""

    def load(content, name="level.glb", **options):
        path = tmp_path / name
        if isinstance(content, GltfBuilder):
            content.write(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_level(path, **options)

    return load

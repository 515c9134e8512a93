"""The one place that imports the window's libraries, so that they load in order and fail in words."""

import navai

SYSTEM_PACKAGES = "sudo apt install libx11-6 libxext6 libxi6 libegl1 libgl1 libgl1-mesa-dri"


class DisplayError(navai.NavaiError):
    """There is nothing to draw with or on: a library, a display or OpenGL 3.3 is missing."""


class MissingLibraryError(DisplayError, ImportError):
    """A `DisplayError` that `except ImportError` catches too."""


try:
    # imgui_bundle tells glfw to share its copy of the library, so it has to come first.
    import imgui_bundle  # noqa: I001
    from imgui_bundle import imgui

    import glfw
    import moderngl
except ModuleNotFoundError as cause:
    raise MissingLibraryError(f'drawing needs {cause.name}; install it with: pip install "navai[inspector]"') from None
except (ImportError, OSError) as cause:
    raise MissingLibraryError(f"a system library is missing ({cause}); on Debian: {SYSTEM_PACKAGES}") from None

__all__ = ["SYSTEM_PACKAGES", "DisplayError", "glfw", "imgui", "imgui_bundle", "moderngl"]

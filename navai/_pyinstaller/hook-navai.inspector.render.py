"""The renderer's shaders and fonts, and the libraries that it loads by name."""

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs

_FONTS = ["Roboto/Roboto-Regular.ttf", "Roboto/Roboto-Bold.ttf", "Inconsolata-Medium.ttf", "Font_Awesome_6_*"]

datas = [
    *collect_data_files("navai.inspector.render"),
    *collect_data_files("imgui_bundle", includes=[f"assets/fonts/{font}" for font in (*_FONTS, "**/*LICENSE*")]),
]
binaries = collect_dynamic_libs("imgui_bundle", search_patterns=["*glfw*.dll", "libglfw*"])
hiddenimports = ["glcontext"]

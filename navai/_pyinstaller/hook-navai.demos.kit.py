"""miniaudio's compiled part imports cffi's."""

hiddenimports = ["_cffi_backend"]

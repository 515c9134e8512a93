"""The Windows wheel, from Zig's Clang and mingw-w64, tried under Wine.

Clang is used because mingw's GCC misaligns the stack for AVX2, and emulates `thread_local` slowly.
"""

import shlex
import shutil
from pathlib import Path

from scripts.platforms.building import cross_build
from scripts.platforms.tools import DIST, WORK, conda, pip, run
from scripts.platforms.trial import install_across, try_out

VERSION = "3.12"
ZIG = WORK / "zig/ziglang"
WINE = WORK / "wine"

# What Wine 8 lacks. Extensions written in Rust, such as pydantic's, import this from bcryptprimitives.dll.
PROCESS_PRNG = """
unsigned char SystemFunction036(void*, unsigned long);
__declspec(dllexport) int ProcessPrng(void* bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
"""
WITHOUT_COPY_FILE = "import _winapi\n\ndel _winapi.CopyFile2\n"


def make(recast: Path) -> None:
    python = conda(f"python-{VERSION}-windows", f"python={VERSION}", platform="win-64")
    if not ZIG.exists():
        pip("install", "--target", ZIG.parent, "ziglang>=0.17,<0.18")
    # The last flag overrules nanobind's, for which Zig would compile its runtime libraries again.
    compiler = script(
        WORK / "windows-c++", f'exec {shlex.quote(str(ZIG / "zig"))} c++ -target x86_64-windows-gnu "$@" -s -fno-lto'
    )
    toolchain: dict[str, str | Path] = {
        "CMAKE_SYSTEM_NAME": "Windows",
        "CMAKE_SYSTEM_PROCESSOR": "AMD64",
        "CMAKE_CXX_COMPILER": compiler,
        "CMAKE_CXX_FLAGS": "-O3 -DNDEBUG",  # For CMake's own checks too, which then share those libraries.
        "CMAKE_AR": script(WORK / "windows-ar", f'exec {shlex.quote(str(ZIG / "zig"))} ar "$@"'),
        "CMAKE_RANLIB": script(WORK / "windows-ranlib", f'exec {shlex.quote(str(ZIG / "zig"))} ranlib "$@"'),
        "NAVAI_RUNTIME_NOTICE": ZIG / "lib/libc/mingw/COPYING",
    }
    wheel = cross_build("cp312-abi3-win_amd64", python=python, recast=recast, toolchain=toolchain, into=DIST)

    packages = python / "Lib/site-packages"
    install_across(wheel, packages, version=VERSION, platforms=["win_amd64"])
    pip("install", "--target", packages, "colorama")  # pip reads the dependencies' markers as if for this machine.
    try_out(wheel, under_wine(python, compiler))


def under_wine(python: Path, compiler: Path) -> Path:
    """A command that runs the Windows Python in this prefix. It is kept, for running tests with."""
    shutil.rmtree(python / "lib", ignore_errors=True)  # micromamba makes it beside Lib, and Wine may take either.
    (python / "DLLs/_wmi.pyd").unlink(missing_ok=True)  # It aborts under Wine, and `platform` can do without it.
    (python / "Lib/site-packages/sitecustomize.py").write_text(WITHOUT_COPY_FILE)
    variables = {
        "WINEPREFIX": str(WINE),
        "WINEPATH": f"Z:{python}/Library/bin",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe=",  # Wine's own ucrtbase lacks what numpy calls.
        "WINEDEBUG": "-all",
    }
    wine = shlex.join(["env", *(f"{name}={value}" for name, value in variables.items()), "wine"])
    if not WINE.exists():
        run(*shlex.split(wine), "winecfg", "-v", "win10")
    system = WINE / "drive_c/windows/system32"
    shutil.copyfile(python / "ucrtbase.dll", system / "ucrtbase.dll")  # For a packed game, which has none beside it.
    if not (library := system / "bcryptprimitives.dll").exists():
        (source := WORK / "process_prng.c").write_text(PROCESS_PRNG)
        run(compiler, "-O3", "-DNDEBUG", "-shared", source, "-ladvapi32", "-o", library)
    # Wine gives a program no handle for a stream that is a plain file, and Python then refuses to start.
    return script(
        WORK / "wine-python",
        f'set -o pipefail\n{wine} {shlex.quote(str(python / "python.exe"))} "$@" 2>&1 </dev/null | cat',
    )


def script(path: Path, commands: str) -> Path:
    path.write_text(f"#!/usr/bin/env bash\n{commands}\n")
    path.chmod(0o755)
    return path

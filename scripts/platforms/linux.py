"""manylinux wheels, from conda-forge's GCC and its copy of glibc 2.28. Those for arm64 are tried under qemu."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.platforms.building import cross_build
from scripts.platforms.tools import DIST, WORK, conda, pip, run
from scripts.platforms.trial import install, install_across, try_out


@dataclass(frozen=True)
class Machine:
    processor: str
    conda_platform: str
    gcc: int
    wheels: dict[str, list[str]]
    """For each wheel's tags, the Pythons that try it. It is compiled against the first."""

    @property
    def platform_tags(self) -> list[str]:
        """Those that a system with glibc 2.28 accepts."""
        policies = [*(f"manylinux_2_{minor}" for minor in range(28, 16, -1)), "manylinux2014"]
        return [f"{policy}_{self.processor}" for policy in policies]

    def python(self, version: str) -> Path:
        return conda(f"python-{version}-{self.processor}", f"python={version}", platform=self.conda_platform)

    def compiler(self) -> Path:
        platform = self.conda_platform
        return conda(f"gcc-{self.processor}", f"gxx_impl_{platform}={self.gcc}", f"sysroot_{platform}=2.28")


X86_64 = Machine("x86_64", "linux-64", 12, {"cp312-abi3": ["3.12", "3.13", "3.14"], "cp311-cp311": ["3.11"]})
ARM64 = Machine("aarch64", "linux-aarch64", 14, {"cp312-abi3": ["3.12"]})


def make(machine: Machine, recast: Path) -> None:
    for tags, versions in machine.wheels.items():
        wheel = audited(machine, compiled(machine, tags, recast))
        for version in versions:
            try_on(machine, version, wheel)


def compiled(machine: Machine, tags: str, recast: Path) -> Path:
    toolchain: dict[str, str | Path] = {
        "CMAKE_SYSTEM_NAME": "Linux",
        "CMAKE_SYSTEM_PROCESSOR": machine.processor,
        "CMAKE_LIBRARY_ARCHITECTURE": f"{machine.processor}-linux-gnu",
        "CMAKE_CXX_COMPILER": machine.compiler() / f"bin/{machine.processor}-conda-linux-gnu-g++",
        # An old system's C++ library lacks what this compiler calls, so the module has a private one.
        "CMAKE_MODULE_LINKER_FLAGS": "-static-libstdc++ -Wl,--exclude-libs,ALL",
    }
    python = machine.python(machine.wheels[tags][0])
    return cross_build(
        f"{tags}-linux_{machine.processor}", python=python, recast=recast, toolchain=toolchain, into=WORK
    )


def audited(machine: Machine, wheel: Path) -> Path:
    """The wheel under its manylinux tag, which auditwheel gives only to one that needs nothing newer."""
    tools = WORK / "auditors/bin"
    if not (tools / "abi3audit").exists():
        run(sys.executable, "-m", "venv", "--without-pip", tools.parent)
        pip("--python", tools / "python", "install", "auditwheel", "abi3audit", "patchelf")
    environment = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    # auditwheel can be told a policy only for this machine's processor. For another, it finds the oldest that fits.
    policy = machine.platform_tags[0] if machine is X86_64 else "auto"
    with TemporaryDirectory() as scratch:
        run(
            tools / "auditwheel",
            "repair",
            "--plat",
            policy,
            "--only-plat",
            "-w",
            scratch,
            wheel,
            environment=environment,
        )
        (repaired,) = Path(scratch).iterdir()
        if not any(tag in repaired.name for tag in machine.platform_tags):
            sys.exit(f"{repaired.name} needs more than glibc 2.28: give --recast one that was built for it")
        DIST.mkdir(exist_ok=True)
        wheel = Path(shutil.move(repaired, DIST / repaired.name))
    if "-abi3-" in wheel.name:
        run(tools / "abi3audit", "--strict", "--summary", wheel)
    return wheel


def try_on(machine: Machine, version: str, wheel: Path) -> None:
    python = machine.python(version) / "bin/python"
    if machine is X86_64:
        with TemporaryDirectory() as scratch:
            try_out(wheel, install(wheel, python, Path(scratch)))
        return
    # An environment whose `python` starts qemu, so that child processes do too. It is kept, for running tests in.
    folder = WORK / f"qemu-{version}"
    packages = folder / f"lib/python{version}/site-packages"
    install_across(wheel, packages, version=version, platforms=machine.platform_tags)
    (folder / "pyvenv.cfg").write_text(f"home = {python.parent}\n")
    sysroot = machine.compiler() / f"{machine.processor}-conda-linux-gnu/sysroot"
    launcher = folder / "bin/python"
    launcher.parent.mkdir(exist_ok=True)
    launcher.write_text(f'#!/bin/sh\nexec qemu-{machine.processor} -L "{sysroot}" -0 "$0" "{python}" "$@"\n')
    launcher.chmod(0o755)
    try_out(wheel, launcher)

"""A thread has one current OpenGL context, and a host such as Panda3D expects to find its own still there.

No toolkit knows another's context, so this asks the system: GLX, EGL, WGL or CGL.
"""

import ctypes
import sys
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_int, c_void_p
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from navai.inspector.render._libraries import glfw

_EGL_DRAW, _EGL_READ = 0x3059, 0x305A


@dataclass(frozen=True)
class NativeContext:
    """A context with the surfaces that it was drawing on, and how to put it down and take it up again."""

    address: int
    release: Callable[[], object]
    restore: Callable[[], object]


def current_context() -> NativeContext | None:
    """This thread's, whoever made it."""
    return next(filter(None, (find() for find in _finders())), None)


def through_glfw(context: NativeContext, window: Any) -> NativeContext:
    """The same for a context of the GLFW that we use, which keeps its own note of the one that is current."""
    make_current = glfw.make_context_current
    return NativeContext(context.address, partial(make_current, None), partial(make_current, window))  # type: ignore[arg-type]


@cache
def _finders() -> list[Callable[[], NativeContext | None]]:
    if sys.platform == "win32":
        return [partial(_wgl, ctypes.WinDLL("opengl32"))]
    if sys.platform == "darwin":
        return [partial(_cgl, ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL"))]
    finders: list[Callable[[], NativeContext | None]] = []
    for finder, name in ((_glx, "libGL.so.1"), (_egl, "libEGL.so.1")):
        with suppress(OSError):  # Nobody has a context from a library that is not installed.
            finders.append(partial(finder, ctypes.CDLL(name)))
    return finders


def _pointer(function: Any, *arguments: c_int) -> c_void_p:
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def _glx(library: ctypes.CDLL) -> NativeContext | None:
    if not (context := _pointer(library.glXGetCurrentContext)).value:
        return None
    bind = partial(library.glXMakeContextCurrent, _pointer(library.glXGetCurrentDisplay))
    draw, read = _pointer(library.glXGetCurrentDrawable), _pointer(library.glXGetCurrentReadDrawable)
    return NativeContext(context.value, partial(bind, None, None, None), partial(bind, draw, read, context))


def _egl(library: ctypes.CDLL) -> NativeContext | None:
    if not (context := _pointer(library.eglGetCurrentContext)).value:
        return None
    bind = partial(library.eglMakeCurrent, _pointer(library.eglGetCurrentDisplay))
    draw, read = (_pointer(library.eglGetCurrentSurface, c_int(which)) for which in (_EGL_DRAW, _EGL_READ))
    return NativeContext(context.value, partial(bind, None, None, None), partial(bind, draw, read, context))


def _wgl(library: ctypes.CDLL) -> NativeContext | None:
    if not (context := _pointer(library.wglGetCurrentContext)).value:
        return None
    bind, device = library.wglMakeCurrent, _pointer(library.wglGetCurrentDC)
    return NativeContext(context.value, partial(bind, None, None), partial(bind, device, context))


def _cgl(library: ctypes.CDLL) -> NativeContext | None:
    if not (context := _pointer(library.CGLGetCurrentContext)).value:
        return None
    bind = library.CGLSetCurrentContext
    return NativeContext(context.value, partial(bind, None), partial(bind, context))

"""Takes the keyboard focus away, as another program would. Xvfb has no window manager to do it."""

import ctypes
import ctypes.util

x11 = ctypes.CDLL(ctypes.util.find_library("X11"))
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
nobody = now = ctypes.c_ulong(0)
x11.XSetInputFocus(display, nobody, 0, now)
x11.XCloseDisplay(display)

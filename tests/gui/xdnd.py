"""Dropping files on a window as a file manager does, and reading the pointer's shape."""

import ctypes
from ctypes import byref, c_int, c_long, c_ulong, c_void_p

from tests.gui.xlib import ClientMessage, connected

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
HEAD = ("type", c_int), ("serial", c_ulong), ("send_event", c_int), ("display", c_void_p)
TRANSFER = tuple((name, c_ulong) for name in ("requestor", "selection", "target", "property", "time"))
PADDING = ("padding", c_long * 24)


class SelectionRequest(ctypes.Structure):
    _fields_ = (*HEAD, ("owner", c_ulong), *TRANSFER, PADDING)


class SelectionNotify(ctypes.Structure):
    _fields_ = (*HEAD, *TRANSFER, PADDING)


class CursorImage(ctypes.Structure):
    _fields_ = (
        ("geometry", ctypes.c_short * 6),
        ("serial", c_ulong),
        ("pixels", c_void_p),
        ("atom", c_ulong),
        ("name", ctypes.c_char_p),
    )


def drop(editor, *items):
    """Each item is a path, or the text of an address."""
    text = "".join(f"{item if isinstance(item, str) else item.as_uri()}\r\n" for item in items).encode()
    target = int(editor.find_window())
    with connected(editor.display) as (x11, display):

        def atom(name):
            return x11.XInternAtom(display, name.encode(), 0)

        def send(name, *data):
            event = ClientMessage(type=CLIENT_MESSAGE, window=target, format=32, message_type=atom(name))
            event.data[: len(data) + 1] = (source, *data)
            x11.XSendEvent(display, c_ulong(target), 0, c_long(0), byref(event))

        root = c_ulong(x11.XDefaultRootWindow(display))
        source = x11.XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, c_ulong(0), c_ulong(0))
        x11.XSetSelectionOwner(display, c_ulong(atom("XdndSelection")), c_ulong(source), c_ulong(0))
        send("XdndEnter", 5 << 24, atom("text/uri-list"))
        send("XdndPosition", 0, 600 << 16 | 300, 0, atom("XdndActionCopy"))
        send("XdndDrop", 0, 0)
        request = SelectionRequest()
        editor.until(lambda: x11.XCheckTypedEvent(display, SELECTION_REQUEST, byref(request)))
        where = map(c_ulong, (request.requestor, request.property, request.target))
        x11.XChangeProperty(display, *where, 8, 0, text, len(text))
        reply = SelectionNotify(SELECTION_NOTIFY, **{name: getattr(request, name) for name, _ in TRANSFER})
        x11.XSendEvent(display, c_ulong(request.requestor), 0, c_long(0), byref(reply))
        x11.XSync(display, 0)
        editor.frames()
    editor.idle()


def cursor_name(editor):
    """The name that the X server knows the pointer's present shape by."""
    editor.frames()
    fixes = ctypes.CDLL("libXfixes.so.3")
    fixes.XFixesGetCursorImage.restype = ctypes.POINTER(CursorImage)
    with connected(editor.display) as (_, display):
        return (fixes.XFixesGetCursorImage(display)[0].name or b"").decode()

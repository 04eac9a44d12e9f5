"""Parsing a long JSON save in a process of its own.

The parser holds the interpreter's lock until it has finished, which would stop every world in a server.
"""

import io
import subprocess
import sys

from ..common.errors import InputError
from . import binary, text
from .envelope import VIVARIUM, Save, damaged

_QUICK = 2**20  # bytes, which parse within a frame
_REFUSED = 3  # an exit code


def decode_aside(data: bytes) -> Save:
    """As `text.decode`, but other threads go on meanwhile."""
    if len(data) <= _QUICK:
        return text.decode(data)
    child = subprocess.run([sys.executable, "-P", "-m", __name__], input=data, capture_output=True)
    if child.returncode == _REFUSED:
        raise InputError(child.stdout.decode())
    if child.returncode:
        raise InputError("The file's JSON could not be read, most likely for want of memory; save it as .terrarium.")
    return binary.decode(io.BytesIO(child.stdout))


def _in_binary(data: bytes) -> bytes:
    save = text.decode(data)
    if save.kind == VIVARIUM and "version" in save.body:  # its numbers are in lists, and ours are in arrays
        from .worldfile import from_save, to_save

        save = to_save(from_save(save, lambda _: None))
    file = io.BytesIO()
    try:
        binary.encode(save, file)
    except (OverflowError, UnicodeEncodeError):
        raise damaged("it holds a number of over 64 bits, or broken Unicode") from None
    return file.getvalue()


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(_in_binary(sys.stdin.buffer.read()))
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode(errors="backslashreplace"))
        sys.exit(_REFUSED)

"""Text as editors really save it."""

import codecs


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 or UTF-32 with or without a mark. A stray byte, as in a Latin-1 comment, becomes U+FFFD."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if 0 in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    return data.decode("utf-8-sig", "replace")

"""This release's number."""

from importlib import metadata


def version() -> str:
    try:
        return metadata.version("terrarium-live")
    except metadata.PackageNotFoundError:
        return "unknown"

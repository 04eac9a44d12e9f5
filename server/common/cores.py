"""How many cores this process may use."""

import functools


@functools.cache
def usable_cores() -> int:
    """Within its affinity and its container's CPU quota."""
    from loky import cpu_count

    return int(cpu_count())

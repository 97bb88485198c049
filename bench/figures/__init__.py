"""One module for each kind of figure, found by its presence in this folder.

A module defines `measure(settings: Settings) -> Iterator[Figure | Table]`. One that runs in a
Debian root also sets `NEEDS_CLIENTS`.
"""

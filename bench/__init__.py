"""Times ersatz beside its peers. scripts/bench runs it.

Each row's module holds its peers too. They import their libraries inside the function, so that a
peer's process pays for its own imports and no others.
"""

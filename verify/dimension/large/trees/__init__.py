"""Ask how many members some vertices can hold, by trying their options one vertex at a time.

This suits vertices that have many layers and all compete for the configurations of a few. The
complete search can refute a size, and probes find sets sooner. Both raise Undecided when their turn
ends and may then be asked again, and both raise TooMany past the limits on options.
"""

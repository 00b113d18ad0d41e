"""Every multilayer graph of one size, up to symmetry."""

"""The Natarajan dimension of one network: search, SAT, SMT and bounds."""

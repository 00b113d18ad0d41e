"""SAT and SMT plumbing: time limits, Ctrl-C, proofs, export."""

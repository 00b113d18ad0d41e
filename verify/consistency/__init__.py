"""Consistency problems, algorithms and reductions of the parameterized paper."""

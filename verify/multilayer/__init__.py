"""Multilayer networks, their threshold dynamics, the learner and file formats."""

"""The experiments of the multilayer paper: its Figures 2, 3 and 7."""

from verify.report.experiments.results import Figure
from verify.report.experiments.run import experiment

__all__ = ["Figure", "experiment"]

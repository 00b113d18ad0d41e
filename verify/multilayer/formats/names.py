"""The names that `--format` takes. This module imports nothing, so `--help` stays quick."""

from enum import StrEnum


class Format(StrEnum):
    JSON = "json"
    JSON_LINES = "jsonl"
    GRAPH6 = "graph6"
    GRAPH6_BATCH = "graph6-batch"
    MPX = "mpx"
    CSV = "csv"
    LAYER_U_V = "layer-u-v"
    U_V_LAYER = "u-v-layer"
    U_V = "u-v"
    MUXVIZ = "muxviz"
    LAYER_U_LAYER_V = "layer-u-layer-v"

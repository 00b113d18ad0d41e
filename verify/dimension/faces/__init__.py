"""The search engine: the face rule on bit sets of configurations.

An option of a vertex is a corner t and some of its faces. It covers the union of those faces, and
each face has a private part that the option's other faces miss. Ndim is the largest total number
of faces over one option a vertex, such that no private part is wholly covered by other options.
"""

EXACT_SEARCH_VERTICES = 12
MAJORITY_IS_AND = 2  # up to this many layers, more than half of them means all
MANY_TWINS = 3  # beyond the first of each class; with fewer, sorting them gains little
MANY_ROWS = 100  # a smaller batch should not wait for the kernels made for a census to compile

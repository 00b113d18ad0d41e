"""The claims of "A Parameterized Theory of PAC Learning"."""

CLAIMS = ()

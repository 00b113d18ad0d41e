"""A certified interval for the dimension of a network of any size."""

"""One module a command. Each imports its engines only when it runs."""

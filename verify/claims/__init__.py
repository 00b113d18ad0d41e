"""The papers' statements as checks that can fail."""

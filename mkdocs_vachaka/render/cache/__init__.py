"""The cache: files named by what made them, and a diskcache index of them."""

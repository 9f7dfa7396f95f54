"""How good a model is, beside the simple alternatives, and whether it may be released."""

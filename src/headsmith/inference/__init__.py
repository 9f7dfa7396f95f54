"""Applies released models. Needs ONNX Runtime and a tokenizer, and no torch."""

"""Model folders and their ONNX graphs."""

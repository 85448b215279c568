"""Trained models: the embeddings that ship with the program, and ONNX models from a hub or a folder. No Django."""

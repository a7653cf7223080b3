"""Trained models on disk, and running them with onnxruntime. Private."""

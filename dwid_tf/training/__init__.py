"""Training: devices, the optimiser, the loop, checkpoints and TensorBoard."""

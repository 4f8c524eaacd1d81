"""Fitting a strategy to the training window: its parameters, and the weights of its model."""

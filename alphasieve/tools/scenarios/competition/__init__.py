"""Prediction competitions: tables in, cross-validated models, a submission out."""

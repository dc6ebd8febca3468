"""Figures for gradient descent."""

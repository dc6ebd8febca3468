"""Figures for k-means."""

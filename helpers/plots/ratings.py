"""Figures for recommenders."""

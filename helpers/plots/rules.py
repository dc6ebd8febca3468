"""Figures for itemsets and rules."""

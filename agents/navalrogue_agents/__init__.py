"""Agents by name, and their training and evaluation."""

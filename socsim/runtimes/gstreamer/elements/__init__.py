"""The elements, by vendor."""

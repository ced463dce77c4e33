"""The four base classes of elements: source, transform, aggregator and sink."""

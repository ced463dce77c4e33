"""The reference pages that are written from socsim's declarations. Run `python -m docs.generate`."""

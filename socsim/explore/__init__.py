"""What-if questions. `sweep`, `tune`, `choose` and `advice` each simulate many plans on the same engine.

Each has a package. The modules beside them are shared, or answer a smaller question.
"""

"""What-if questions. A sweep, a tuning run and a piece of advice each simulate many plans on the same engine."""

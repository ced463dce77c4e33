"""The knobs of OpenVX graphs, and the bounds that rule settings out without a simulation."""

"""Write the settings of a plan as C for a TIOVX application."""

"""Turning the weights that strategies want into whole lots at traded prices."""

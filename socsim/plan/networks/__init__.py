"""Predict the time and the memory that a neural network needs on an engine. `price.py` joins the parts.

A *call* is one run of the network, on one batch of images. A *pass* is the engine's work for one layer, together
with the layers that are *fused* into it and so need no pass of their own. A *curve* is an activation that needs a
table or an exponential, such as SiLU. A *stand-in* is a similar network, used where the real layers are not known.
"""

from socsim.plan.networks.price import LayerStep, NetworkPrice, price_network

__all__ = ["LayerStep", "NetworkPrice", "price_network"]

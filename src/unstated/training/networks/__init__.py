"""The two papers' layers, and the product's heads that are built from them."""

"""Principal components, and what is made from them."""

"""The simulations behind the lessons."""

"""The lessons: `simulations` computes each one, `scenes` draws it, and `catalogue` lists them."""

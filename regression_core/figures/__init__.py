"""From results to charts and the frames that move them."""

"""Images, as the frameworks decode them."""

"""What can be said of words by counting them."""

"""Fields, forms and questions."""

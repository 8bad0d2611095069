"""Bills, offers and fair discounts."""

"""The steps that make files or fill columns."""

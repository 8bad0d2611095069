"""Human evaluation: ratings, error annotations and word-level marks."""

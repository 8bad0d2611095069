"""What is wrong in what was delivered."""

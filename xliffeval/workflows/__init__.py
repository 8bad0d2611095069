"""One folder for each command: its options, its public function, its logic and its findings."""

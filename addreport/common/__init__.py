"""What every stage uses: array types, users' text, limits, threads and progress."""

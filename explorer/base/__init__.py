"""What every other package uses: errors, arrays, threads, caching and number formats."""

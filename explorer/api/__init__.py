"""What `import explorer` shows."""

"""Rules, SQL, Python, pictures, the report and scored files."""

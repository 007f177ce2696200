"""Layout and figures, for the pages and the exports alike."""

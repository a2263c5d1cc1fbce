"""Plain values that every layer uses: errors, data sets, settings and numbers."""

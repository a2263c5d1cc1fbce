"""Work that visitors share."""

"""A result in; sentences, tables and files out."""

"""The viewer and the HTTP service."""

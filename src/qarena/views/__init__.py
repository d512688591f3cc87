"""Reports and replays: single HTML files that open offline."""

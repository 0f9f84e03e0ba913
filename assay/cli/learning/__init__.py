"""Makes controls for the user's checks, and writes them to their control files."""

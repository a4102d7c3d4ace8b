"""The code under the clock. Each side is imported only in its own process, which pays for it."""

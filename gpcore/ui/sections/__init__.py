"""Parts of pages that are too long to sit in a page's own script."""

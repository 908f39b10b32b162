"""From a path, bytes or a workbook to UTF-8 text."""

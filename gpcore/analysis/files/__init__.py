"""The saved file as plain data. Nothing here knows a `Fit`, so a fit can save itself."""

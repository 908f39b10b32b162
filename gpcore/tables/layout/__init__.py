"""The separator, the header and the first row of data, decided from the start of the text."""

"""The GP as in the textbook: arrays in, arrays out, zero mean, no hidden scaling."""

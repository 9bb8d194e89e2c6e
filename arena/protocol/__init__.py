"""The wire format: generated stubs, and the code that writes and validates messages."""

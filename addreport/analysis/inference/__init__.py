"""The classical and the corrected tests, the choice between them, and the claims."""

"""The Su-śrotā recogniser: transcripts, error rates and word times."""

"""Releases: how they are packed, where they are kept, and how one reaches production."""

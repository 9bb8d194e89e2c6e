"""The hosted ladder: members, uploads, pairing and the season, and the member's client."""

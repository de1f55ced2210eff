import hashlib


def digest(secret: str) -> str:
    """What is stored of a link or token. A fast hash is enough: they are long and random."""
    return hashlib.sha256(secret.encode()).hexdigest()

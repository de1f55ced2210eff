from accounts.errors import Refused

__all__ = ["Refused"]

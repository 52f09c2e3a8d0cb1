from .pd import Decoder  # noqa: F401

"""The ways in which the ladder says no. Each message is fit for the member to read."""

from arena.errors import ArenaError


class RefusedError(ArenaError):
    status = 400
    """As HTTP numbers it."""


class NotMemberError(RefusedError):
    status = 401


class ForbiddenError(RefusedError):
    status = 403


class NotFoundError(RefusedError):
    """Also for what is another team's, so that nobody learns that it exists."""

    status = 404


class ConflictError(RefusedError):
    status = 409


class TooLargeError(RefusedError):
    status = 413


class QuotaError(RefusedError):
    status = 429

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds
        """Until it is worth trying again."""


class DiskFullError(RefusedError):
    status = 507

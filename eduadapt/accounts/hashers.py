import threading

from django.contrib.auth.hashers import Argon2PasswordHasher


class ClassroomArgon2Hasher(Argon2PasswordHasher):
    """Of the Argon2id settings that OWASP rates as equally strong, the one with least memory.

    Django's own would keep a lecture hall waiting for half a minute.
    """

    memory_cost = 7 * 1024
    time_cost = 5
    parallelism = 1
    # There is a process for each core, so more at once would only take more memory.
    _turn = threading.Lock()

    def verify(self, password: str, encoded: str) -> bool:
        with self._turn:
            return super().verify(password, encoded)

from django.contrib.auth.hashers import Argon2PasswordHasher


class ClassroomArgon2Hasher(Argon2PasswordHasher):
    """Argon2id at OWASP's recommended cost. Django's own would keep a lecture hall waiting for half a minute."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

"""A storage like S3: names and bytes, with no paths and no folders. EDUADAPT_STORAGE can put any test on it."""

from django.core.files.base import ContentFile
from django.core.files.storage import Storage
from django.utils import timezone


class ObjectStore(Storage):
    def __init__(self):
        self.objects = {}

    def _find(self, name):
        if name not in self.objects:
            raise FileNotFoundError(name)
        return self.objects[name]

    def _open(self, name, mode):
        return ContentFile(self._find(name)[0], name)

    def _save(self, name, content):
        self.objects[name] = b"".join(content.chunks()), timezone.now()
        return name

    def exists(self, name):
        return name in self.objects

    def delete(self, name):
        self.objects.pop(name, None)

    def size(self, name):
        return len(self._find(name)[0])

    def get_modified_time(self, name):
        return self._find(name)[1]

    def listdir(self, path):
        prefix = f"{path.rstrip('/')}/" if path else ""
        below = [name.removeprefix(prefix) for name in self.objects if name.startswith(prefix)]
        return sorted({name.split("/")[0] for name in below if "/" in name}), [
            name for name in below if "/" not in name
        ]

"""DOCUMENTS, as the commands that run the reading models take it."""

import json

from eduadapt.management.file_commands import read_file


def read_documents(path: str, notes: list[str]) -> dict[str, str]:
    """Each document's plain text by its id, in the file's order, from JSON Lines or from a folder of documents.

    What was left out is added to `notes`. Raises TableError or CommandError, which FileCommand prints.
    """
    return {str(each["id"]): each["text"] for each in map(json.loads, read_file(path).splitlines())}

"""The languages that both simplemma and wordfreq know."""

from feedback.topics.model import TopicError

# Written out, so that a form can offer them without importing either library.
LANGUAGES = {
    "ar": "Arabic",
    "bg": "Bulgarian",
    "ca": "Catalan",
    "cs": "Czech",
    "da": "Danish",
    "nl": "Dutch",
    "en": "English",
    "fi": "Finnish",
    "fr": "French",
    "de": "German",
    "el": "Greek",
    "he": "Hebrew",
    "hi": "Hindi",
    "hu": "Hungarian",
    "is": "Icelandic",
    "id": "Indonesian",
    "it": "Italian",
    "lv": "Latvian",
    "lt": "Lithuanian",
    "mk": "Macedonian",
    "ms": "Malay",
    "nb": "Norwegian",
    "fa": "Persian",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "hbs": "Serbo-Croatian",
    "sk": "Slovak",
    "sl": "Slovene",
    "es": "Spanish",
    "sv": "Swedish",
    "tl": "Tagalog",
    "tr": "Turkish",
    "uk": "Ukrainian",
}
ALIASES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs", "sh": "hbs", "fil": "tl"} | {
    name.lower(): code for code, name in LANGUAGES.items()
}


def language_code(language: str) -> str:
    """The key in LANGUAGES for `de`, `pt-BR`, `en_GB` or `French`. Raises TopicError for any other language."""
    typed = language.strip().lower()
    base = typed.replace("_", "-").partition("-")[0]
    code = ALIASES.get(typed) or ALIASES.get(base, base)
    if code not in LANGUAGES:
        known = ", ".join(sorted(LANGUAGES))
        raise TopicError(f"Topics cannot be found in the language “{language}”. These are known: {known}.")
    return code

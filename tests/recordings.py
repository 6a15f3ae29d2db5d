import io
import wave


def silence(seconds=0.2):
    """A WAV file."""
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * int(8000 * seconds)))
    return output.getvalue()

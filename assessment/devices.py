from assessment.models import Attempt


def device_of(user_agent: str) -> str:
    """The kind of device, which is all that is kept of what a browser says about itself."""
    if "iPad" in user_agent or "Tablet" in user_agent or ("Android" in user_agent and "Mobi" not in user_agent):
        return Attempt.Device.TABLET
    if "Mobi" in user_agent:
        return Attempt.Device.PHONE
    return Attempt.Device.COMPUTER if user_agent else ""

from eduadapt import registry
from eduadapt.accounts.models import User
from eduadapt.accounts.services import addresses, identities, second_factor


def ways_in(user: User) -> dict[str, object]:
    """What opens or guards an account besides its password, for its owner's page and the administrator's."""
    return {
        "has_second_factor": second_factor.is_on(user),
        "connections": identities.connections().filter(user=user),
        "platforms": [name for finder in registry.platform_finders for name in finder(user)],
        "address": addresses.trusted_address(user),
    }

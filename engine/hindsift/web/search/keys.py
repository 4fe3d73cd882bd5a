"""Which key, if any, a provider's request carries."""

from dataclasses import dataclass, field

from hindsift.i18n import tr
from hindsift.settings.credentials import Credentials, KeyStatus, is_sendable
from hindsift.settings.store import Settings
from hindsift.web.errors import ProviderError
from hindsift.web.providers.base import Provider


@dataclass(frozen=True)
class Access:
    key: str = field(default="", repr=False)
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    note: str = ""  # why a saved key was not used


def secret_name(provider: str, variable: str) -> str:
    """The keyring's name for a channel's second and later secrets."""
    return f"{provider}/{variable}"


async def access_to(
    provider: Provider,
    credentials: Credentials,
    settings: Settings,
    *,
    named: bool,
    public_only: bool,
    trial_key: str = "",
) -> Access:
    """Raises ProviderError when a key that the provider needs cannot be had. `trial_key` replaces the saved one."""
    if provider.key == "none" or (public_only and provider.key_sees_private):
        return Access()
    consent = provider.uses_environment_key
    variables = provider.variables if named or consent is None or settings.get(consent) else ()
    needed = provider.key == "required"
    status = (
        KeyStatus("run", trial_key)
        if trial_key
        else await credentials.key_for_request(provider.name, variables, needed=needed)
    )
    if needed and not status.key:
        raise _missing(next(iter(provider.variables), ""), status)
    if not is_sendable(status.key):
        raise ProviderError(tr("Its key holds characters that no key has. Copy it again from the provider's page."))
    secrets = {}
    for variable in provider.more_secrets:
        further = await credentials.key_for_request(secret_name(provider.name, variable), [variable], needed=True)
        if not further.key:
            raise _missing(variable, further)
        secrets[variable] = further.key
    skipped = status.problem and not status.key
    return Access(
        status.key, secrets, tr("It was asked without your key. {reason}", reason=status.problem) if skipped else ""
    )


def _missing(variable: str, status: KeyStatus) -> ProviderError:
    problem = status.problem
    if status.unreadable:
        return ProviderError(problem)
    if variable:
        remedy = tr("It needs a key. Add one in Settings, or set {variable}.", variable=variable)
    else:
        remedy = tr("It needs a key. Add one in Settings.")
    return ProviderError(tr("{first} {second}", first=remedy, second=problem) if problem else remedy)

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "eduadapt.accounts"

    def ready(self) -> None:
        from eduadapt.accounts.services import addresses
        from eduadapt.jobs.kinds import expiries, register_job

        expiries.append("eduadapt.accounts.sessions.SessionStore.clear_expired")
        expiries.append("eduadapt.accounts.services.throttle.forget_old_tries")
        register_job(addresses.SEND_CONFIRMATION, "eduadapt.accounts.tasks.send_confirmation", queue="short")
        register_job(addresses.SEND_RESET, "eduadapt.accounts.tasks.send_reset", queue="short")

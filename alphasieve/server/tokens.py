"""Who may call the server: the OpenID Connect token that Pub/Sub signs each push with."""

import math
import threading
import time
from ipaddress import ip_address

import httpx
from google.auth import jwt
from pydantic import TypeAdapter

from alphasieve.schemas.errors import TransientError, UsageError

GOOGLE_CERTIFICATES = "https://www.googleapis.com/oauth2/v1/certs"

_ISSUERS = ("https://accounts.google.com", "accounts.google.com")
_CERTIFICATES = TypeAdapter(dict[str, str])
_KEEP_SECONDS = 3_600
_ASK_SECONDS = 30
"""The least time between fetches, so that made-up key ids cannot flood the certificate server."""
_SKEW_SECONDS = 30


class TokenError(Exception):
    """Its message never quotes the token."""


class PushTokens:
    def __init__(self, audience: str, service_account: str, certificates_url: str) -> None:
        self._audience, self._service_account = audience, service_account
        self._url = certificates_url
        self._certificates: dict[str, str] = {}
        self._fetched = self._asked = -math.inf
        self._turn = threading.Lock()

    def verify(self, authorization: str) -> None:
        """Raises `TokenError`, or `TransientError` if there are no certificates to judge by."""
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise TokenError("it has no bearer token")
        try:
            certificates = self._certificates_with(str(jwt.decode_header(token).get("kid")))
            claims = jwt.decode(token, certificates, clock_skew_in_seconds=_SKEW_SECONDS)
        except (ValueError, RecursionError):
            raise TokenError("its token is malformed, out of date or wrongly signed") from None
        if claims.get("iss") not in _ISSUERS:
            raise TokenError("its token is not Google's")
        if claims.get("aud") != self._audience:
            raise TokenError(f"its token is not for the audience {self._audience}")
        if claims.get("email") != self._service_account or claims.get("email_verified") is not True:
            raise TokenError(f"its token is not verified as that of {self._service_account}")

    def _certificates_with(self, key_id: str) -> dict[str, str]:
        """An unknown key may be a new one, so it is a reason to ask again."""
        with self._turn:
            moment = time.monotonic()
            wanting = key_id not in self._certificates or moment - self._fetched > _KEEP_SECONDS
            if wanting and moment - self._asked > _ASK_SECONDS:
                self._asked = moment
                self._certificates = self._fetch()
                self._fetched = moment
            if moment - self._fetched > _KEEP_SECONDS:
                raise TransientError(
                    f"The certificates at {self._url} will be asked for again soon."
                )
            return self._certificates

    def _fetch(self) -> dict[str, str]:
        try:
            return _CERTIFICATES.validate_json(httpx.get(self._url).raise_for_status().content)
        except (httpx.HTTPError, ValueError) as error:
            raise TransientError(
                f"The certificates at {self._url} cannot be had: {error}"
            ) from error


def tokens_for(
    host: str, audience: str | None, service_account: str | None, *, trust_iam: bool
) -> PushTokens | None:
    """The check that each push must pass. Without one, the address has to be safe by itself."""
    if audience and service_account:
        return PushTokens(audience, service_account, GOOGLE_CERTIFICATES)
    if audience or service_account:
        raise UsageError(
            "Give both --audience and --service-account: any Google account can get a token for "
            "an audience, and an account's tokens for other services must not work here."
        )
    if not (trust_iam or _is_loopback(host)):
        raise UsageError(
            f"On {host!r}, anyone who can reach the port could start work and spend money. Give "
            "--audience and --service-account to verify Pub/Sub's tokens, or --trust-iam if Cloud "
            "Run's IAM admits only the push account."
        )
    return None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

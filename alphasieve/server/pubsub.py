"""Opening a Pub/Sub push, and publishing the message with which a sliced request goes on."""

import hashlib
import re
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from alphasieve.schemas.errors import TransientError, UsageError
from alphasieve.schemas.keys import digest

ORIGIN = "idempotency_key"
"""The attribute that stands in for the message's id, so that several messages can be one."""
_WAIT_SECONDS = 20


@dataclass(frozen=True)
class Message:
    origin: str
    data: bytes
    fault: str | None = None
    """Why the envelope could not be opened."""

    @property
    def operation_id(self) -> str:
        """A digest, so that no sender can choose an id and reach another request's operation."""
        return f"push-{digest(self.origin, self.data)}"


class _Content(BaseModel):
    model_config = ConfigDict(val_json_bytes="base64", validate_by_name=True)

    message_id: str = Field(alias="messageId", min_length=1)
    data: bytes = b""
    attributes: dict[str, str] | None = None


class _Envelope(BaseModel):
    message: _Content


def open_envelope(body: bytes) -> Message:
    try:
        content = _Envelope.model_validate_json(body).message
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][:2])) or "body"
        fault = (
            f"The body is not a Pub/Sub push envelope ({place}: {first['msg']}). Send "
            '{"message": {"messageId": "1", "data": "BASE64"}}, with the request as its data.'
        )
        return Message(hashlib.sha256(body).hexdigest(), b"", fault)
    return Message((content.attributes or {}).get(ORIGIN) or content.message_id, content.data)


class Topic:
    def __init__(self, path: str) -> None:
        if not re.fullmatch(r"projects/[^/]+/topics/[^/]+", path):
            raise UsageError(f"--topic is {path!r}. Write it as projects/PROJECT/topics/TOPIC.")
        try:
            from google.cloud.pubsub_v1 import PublisherClient
        except ImportError as error:
            raise UsageError("--topic needs: pip install 'alphasieve[cloud]'") from error
        from google.auth.exceptions import DefaultCredentialsError

        self._path = path
        try:
            self._client = PublisherClient()
        except DefaultCredentialsError as error:
            raise UsageError(
                f"--topic needs credentials, or PUBSUB_EMULATOR_HOST. {error}"
            ) from error

    def publish(self, message: Message) -> None:
        from google.api_core.exceptions import GoogleAPIError

        sent = self._client.publish(self._path, message.data, **{ORIGIN: message.origin})
        try:
            sent.result(_WAIT_SECONDS)
        except (GoogleAPIError, TimeoutError) as error:
            raise TransientError(
                f"Publishing to {self._path} failed: {error!r}. The request goes on when this "
                "message is delivered again."
            ) from error

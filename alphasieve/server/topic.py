"""Publishing the message with which a sliced request goes on."""

import re

from alphasieve.schemas.errors import TransientError, UsageError
from alphasieve.server.envelope import ORIGIN, Message

_WAIT_SECONDS = 20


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

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import crypt, jwt

from alphasieve.schemas.errors import UsageError
from alphasieve.server import tokens
from alphasieve.server.tokens import PushTokens, tokens_for
from tests.server.pushing import envelope

AUDIENCE, ACCOUNT = "alphasieve-test", "push@example.iam.gserviceaccount.com"
OURS, OTHER = (rsa.generate_private_key(65_537, 2_048) for _ in range(2))


def public(key):
    form = (pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
    return key.public_key().public_bytes(*form).decode()


def bearer(key=OURS, key_id="one", header=None, **changes):
    now = int(time.time())
    claims = {"iss": "https://accounts.google.com", "aud": AUDIENCE, "iat": now, "exp": now + 600}
    claims |= {"email": ACCOUNT, "email_verified": True} | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    return "Bearer " + jwt.encode(crypt.RSASigner(key, key_id), claims, header).decode()


@pytest.fixture
def issuer(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked += 1
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(json.dumps(server.keys).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.keys, server.status, server.asked = {"one": public(OURS)}, 200, 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def answer(serve, issuer):
    client = serve(tokens=PushTokens(AUDIENCE, ACCOUNT, f"http://127.0.0.1:{issuer.server_port}"))
    assert client.get("/health").status_code == 200

    def ask(authorization):
        headers = {"Authorization": authorization} if authorization else {}
        return client.post("/pubsub", json=envelope(b""), headers=headers).status_code

    return ask


def test_only_the_push_accounts_token_for_this_audience_passes(answer, issuer, cli, caplog):
    wrong = {
        "none": None,
        "another scheme": bearer().replace("Bearer", "Basic"),
        "garbage": "Bearer a.b.c",
        "not ASCII": b"Bearer \xff.\xfe.\xfd",
        "no signature": bearer().rpartition(".")[0] + ".",
        "no algorithm": bearer(header={"alg": "none"}),
        "another algorithm": bearer(header={"alg": "ES256"}),
        "another key": bearer(OTHER),
        "an unknown key": bearer(OTHER, "two"),
        "expired": bearer(exp=int(time.time()) - 600),
        "no expiry": bearer(exp=None),
        "another issuer": bearer(iss="example"),
        "another audience": bearer(aud="alphasieve"),
        "another account": bearer(email="else@example.iam.gserviceaccount.com"),
        "unverified": bearer(email_verified=False),
        "verified as text": bearer(email_verified="false"),
    }
    assert {name: answer(given) for name, given in wrong.items()} == dict.fromkeys(wrong, 401)
    assert cli("operations", "list", "--json").json == []
    assert "eyJ" not in caplog.text
    assert answer(bearer()) == 204
    assert issuer.asked == 1


def test_keys_rotate(answer, issuer, monkeypatch):
    monkeypatch.setattr(tokens, "_ASK_SECONDS", 0)
    assert answer(bearer()) == 204
    issuer.keys = {"two": public(OTHER)}
    assert answer(bearer(OTHER, "two")) == 204
    assert answer(bearer()) == 401


def test_without_certificates_nothing_passes_and_nothing_is_acknowledged(
    answer, issuer, monkeypatch
):
    issuer.status = 500
    assert [answer(bearer()), answer(bearer()), issuer.asked] == [503, 503, 1]
    issuer.status = 200
    monkeypatch.setattr(tokens, "_ASK_SECONDS", 0)
    assert answer(bearer()) == 204


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"])
def test_beyond_loopback_something_must_check_the_caller(host):
    with pytest.raises(UsageError, match="--trust-iam"):
        tokens_for(host, None, None, trust_iam=False)
    assert tokens_for(host, None, None, trust_iam=True) is None
    assert isinstance(tokens_for(host, AUDIENCE, ACCOUNT, trust_iam=True), PushTokens)


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost"])
def test_loopback_needs_no_check(host):
    assert tokens_for(host, None, None, trust_iam=False) is None


@pytest.mark.parametrize("half", ["--audience", "--service-account"])
def test_half_a_check_is_refused(cli, half):
    outcome = cli("serve", half, "x")
    assert outcome.code == 2
    assert "Give both" in outcome.err

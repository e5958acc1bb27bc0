"""An app's login provider, as far as Flipdeck sees one: a JWKS on loopback, and tokens that it has signed."""

import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from flipdeck.runtime.settings import variable

ISSUER, AUDIENCE = "https://login.example", "flipdeck"
_NEW_KEY = {
    "RS256": lambda: rsa.generate_private_key(65537, 2048),
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
}


class LoginProvider:
    """A context manager. `settings` make a replica trust it, and `env` does so for a stack."""

    def __init__(self, algorithm="RS256"):
        self.is_down, self.fetches = False, 0
        # A status and a body, to send in place of the keys.
        self.answer = None
        self.rotate(algorithm)

    def __enter__(self):
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                provider.fetches += 1
                status, body = (503, b"") if provider.is_down else provider.answer or (200, provider.jwks)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        url = f"http://127.0.0.1:{self._server.server_port}/jwks.json"
        self.settings = {"jwks_url": url, "jwt_issuer": ISSUER, "jwt_audience": AUDIENCE}
        self.env = {variable(name): value for name, value in self.settings.items()}
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def rotate(self, algorithm="RS256"):
        """Signs with a new key from now on, and withdraws the old one."""
        self._algorithm, self._key, self.key_id = algorithm, _NEW_KEY[algorithm](), secrets.token_hex(4)
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self._key.public_key(), as_dict=True)
        self.jwks = json.dumps({"keys": [public | {"kid": self.key_id, "use": "sig"}]}).encode()

    def claims(self, sub, **changes):
        """A claim that is changed to None is left out."""
        claims = {"sub": sub, "iss": ISSUER, "aud": AUDIENCE, "exp": int(time.time()) + 3600} | changes
        return {name: value for name, value in claims.items() if value is not None}

    def token(self, sub, **changes):
        return jwt.encode(self.claims(sub, **changes), self._key, self._algorithm, {"kid": self.key_id})

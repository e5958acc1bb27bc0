"""The least that a NATS server in operator mode needs: an operator, its accounts and one user."""

import base64
import json
import os

import nkeys


def _key(prefix):
    return nkeys.from_seed(nkeys.encode_seed(os.urandom(32), prefix))


def _jwt(issuer, subject, kind, **claims):
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    body = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode(), "iat": 1}
    parts = ({"typ": "JWT", "alg": "ed25519-nkey"}, body | {"nats": {"type": kind, "version": 2, **claims}})
    signed = b".".join(encoded(json.dumps(part).encode()) for part in parts)
    return (signed + b"." + encoded(issuer.sign(signed))).decode()


def operator_and_user():
    """The server's configuration, and the text of the user's credentials file."""
    operator, user = _key(nkeys.PREFIX_BYTE_OPERATOR), _key(nkeys.PREFIX_BYTE_USER)
    system, account = _key(nkeys.PREFIX_BYTE_ACCOUNT), _key(nkeys.PREFIX_BYTE_ACCOUNT)
    unlimited = dict.fromkeys(("subs", "data", "payload"), -1)
    limits = unlimited | dict.fromkeys(("conn", "mem_storage", "disk_storage", "streams", "consumer"), -1)
    config = f"""
operator: "{_jwt(operator, operator, "operator")}"
system_account: {system.public_key.decode()}
resolver: MEMORY
resolver_preload {{
  {system.public_key.decode()}: "{_jwt(operator, system, "account")}"
  {account.public_key.decode()}: "{_jwt(operator, account, "account", limits=limits)}"
}}
"""
    sections = {
        "NATS USER JWT": _jwt(account, user, "user", **unlimited),
        "USER NKEY SEED": user.seed.decode(),
    }
    return config, "".join(
        f"-----BEGIN {name}-----\n{text}\n------END {name}------\n\n" for name, text in sections.items()
    )

"""Reads and checks TLS files before gRPC gets them, since gRPC would only say that a handshake failed."""

import codecs
import os
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from flipdeck.errors import BadInput, quoted

_MOST_BYTES = 4 << 20


@dataclass(frozen=True)
class Tls:
    """Encrypts a channel, trusting the authorities in the PEM file `ca_file`, or else the public ones."""

    ca_file: str | os.PathLike[str] | None = None


def read_credential(path: str, what: str) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(_MOST_BYTES).removeprefix(codecs.BOM_UTF8)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInput("BAD_CREDENTIALS", f"Cannot read the {what} {quoted(path, 200)}: {cause}.") from None


def read_certificates(path: str, what: str) -> bytes:
    pem = read_credential(path, what)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem.decode("ascii", "ignore"))
    except (ssl.SSLError, ValueError):
        raise BadInput("BAD_CREDENTIALS", f"The {what} {quoted(path, 200)} has no PEM certificate.") from None
    return pem


def read_key_pair(cert_file: str, key_file: str) -> tuple[bytes, bytes]:
    """The key and the certificate chain, which are known to belong together."""
    chain, key = read_certificates(cert_file, "certificate file"), read_credential(key_file, "key file")
    named = f"The key file {quoted(key_file, 200)}"

    def refuse_passphrase() -> NoReturn:
        raise BadInput("BAD_CREDENTIALS", f"{named} has a passphrase. Give a key without one.")

    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert_file, key_file, refuse_passphrase)
    except ssl.SSLError:
        mismatch = f"does not match the certificate {quoted(cert_file, 200)}"
        problem = mismatch if b"PRIVATE KEY" in key else "has no PEM private key"
        raise BadInput("BAD_CREDENTIALS", f"{named} {problem}.") from None
    return key, chain


def client_context(ca_file: str, cert_file: str, key_file: str) -> ssl.SSLContext:
    """Trusts `ca_file`, or else the system's authorities, and shows a certificate if one is given."""
    authorities = read_certificates(ca_file, "CA file").decode("ascii", "ignore") if ca_file else None
    context = ssl.create_default_context(cadata=authorities)
    if cert_file:
        read_key_pair(cert_file, key_file)
        context.load_cert_chain(cert_file, key_file)
    return context

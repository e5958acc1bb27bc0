#!/bin/sh
# Writes .tools/stand-in, from which `make check-image BASE=stand-in` builds something like python:3.11-slim
# on a machine that reaches no image registry: Debian 12 with its own Python 3.11, headers and pip.
# The mirror is this machine's own, unless DEBIAN_MIRROR names one.
set -eu
cd "$(dirname "$0")/.."

fail() {
    echo "Error: $*" >&2
    exit 2
}

command -v mmdebstrap >/dev/null || fail "The stand-in base needs mmdebstrap. Run: apt-get install mmdebstrap"
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$')} ||
    fail "None of this machine's apt sources is a Debian mirror. Set DEBIAN_MIRROR."

echo "==> Making a stand-in base image from Debian 12 in .tools/stand-in"
mkdir -p .tools/stand-in
cd .tools/stand-in
# As in the real base, pip may install into the system, and there is no compiler.
mmdebstrap --quiet --variant=apt --include=python3,libpython3-dev,python3-pip,ca-certificates \
    --customize-hook='rm "$1/usr/lib/python3.11/EXTERNALLY-MANAGED"' bookworm root.tar "$mirror"
# Such a machine often reaches PyPI through a cache with a certificate of its own.
cp /etc/ssl/certs/ca-certificates.crt authorities.pem
cat >Dockerfile <<'END'
FROM scratch
ADD root.tar /
COPY authorities.pem /etc/ssl/authorities.pem
ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin SSL_CERT_FILE=/etc/ssl/authorities.pem PIP_CERT=/etc/ssl/authorities.pem
END

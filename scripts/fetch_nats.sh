#!/bin/sh
# Unpacks the nats-server of another Debian suite into .tools/nats-SUITE, and leaves the system alone.
#   fetch_nats.sh trixie    Debian 13's, which is 2.10
#   fetch_nats.sh sid       the newest that Debian has
# The mirror is this machine's own, unless DEBIAN_MIRROR names one.
set -eu
cd "$(dirname "$0")/.."

fail() {
    echo "Error: $*" >&2
    exit 2
}

suite=${1:?Name a Debian suite, such as trixie or sid.}
command -v apt-get >/dev/null || fail "Other versions of NATS come from Debian's packages, so this needs apt."
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
[ -f $keyring ] || fail "This needs Debian's keys. Run: apt-get install debian-archive-keyring"
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$')} ||
    fail "None of this machine's apt sources is a Debian mirror. Set DEBIAN_MIRROR."

echo "==> Fetching nats-server from Debian $suite into .tools/nats-$suite"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/none"
echo "deb [signed-by=$keyring] $mirror $suite main" >"$work/sources.list"
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/none" \
        -o Dir::State::Lists="$work/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$work" \
        -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" "$@"
}
private_apt update
(cd "$work" && private_apt download nats-server && dpkg-deb -x nats-server_*.deb files)
mkdir -p ".tools/nats-$suite"
cp "$(find "$work/files" -type f -name nats-server -path '*bin/*')" ".tools/nats-$suite/nats-server"
".tools/nats-$suite/nats-server" --version

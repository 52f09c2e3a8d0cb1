#!/bin/sh
# Makes the configure script in a fresh checkout.
set -eu
autoreconf --install "$(dirname "$0")"

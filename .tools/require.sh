#!/bin/sh
# require.sh PROGRAM PACKAGE: see that PROGRAM is on the PATH. Only root on Debian gets it installed.
set -eu
command -v "$1" >/dev/null && exit
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$2"
else
    echo "$1 is needed. Install it and try again (on Debian: sudo apt-get install $2)." >&2
    exit 1
fi

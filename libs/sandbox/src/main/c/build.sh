#!/bin/sh
# Usage: build.sh OUTPUT [CC_ARGUMENT...]   Compiles the sandbox helper, unless OUTPUT is newer than every file here.
set -eu
sources=$(dirname "$0")
output=$1
shift

if [ -f "$output" ] && [ -z "$(find "$sources" -newer "$output")" ]; then
    exit 0
fi
mkdir -p "$(dirname "$output")"

exec cc -std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra -Werror -Wshadow -Wformat=2 \
    -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection \
    -fPIE -pie -Wl,-z,relro,-z,now,-z,noexecstack \
    -o "$output" -I "$sources" "$sources"/*.c "$sources"/*/*.c "$@"

#!/bin/sh -e
# Hands the call to the container's KafkaToolServer, which the first call starts.
if mkfifo /tmp/tool-call /tmp/tool-status 2>/dev/null; then
    setsid java dev.slotgate.e2e.testhost.KafkaToolServer /tmp/tool-call /tmp/tool-status >/tmp/tool-log 2>&1 &
fi
printf '%s\n' "${0##*/}" "$@" >/tmp/tool-call
[ "$(cat /tmp/tool-status)" = 0 ] || ! cat /tmp/tool-log >&2

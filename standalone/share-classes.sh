#!/bin/sh
# Usage: share-classes.sh JAVA   Runs "true" on a temporary instance, and archives the classes that the command loaded.
# That halves the command's start-up. It works without the archive too, so a failure here does not fail the build.
root=$(cd "$(dirname "$0")/.." && pwd)
jar=$root/cli/target/slotgate-cli.jar
archive=${jar%.jar}.jsa
rm -f "$archive"

scratch=$(mktemp -d) || exit 0
trap 'rm -rf "$scratch" "$archive.new"' EXIT
mkdir "$scratch/work" && cd "$scratch/work" || exit 0

# The step's own outcome does not matter: a host that cannot sandbox loads much the same classes.
SLOTGATE_HOME=$scratch/home timeout 120 "$1" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
    -XX:DumpLoadedClassList="$scratch/classes" -Dslotgate.script="$root/slotgate" -jar "$jar" run -- true \
    </dev/null >"$scratch/log" 2>&1
if "$1" -Xshare:dump -XX:SharedClassListFile="$scratch/classes" -XX:SharedArchiveFile="$archive.new" -cp "$jar" \
    >>"$scratch/log" 2>&1; then
    mv -f "$archive.new" "$archive"
else
    echo "slotgate will start more slowly, as its classes could not be archived: $(tail -n 1 "$scratch/log")" >&2
fi

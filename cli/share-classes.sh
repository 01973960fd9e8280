#!/bin/sh
# Usage: share-classes.sh JAVA [SERVER_JAR]   Archives the classes that the command loads to run "true": by itself, and with
# a server's jar on an instance too. That halves its start-up. It works without, so a failure here does not fail the build.
java=$1
root=$(cd "$(dirname "$0")/.." && pwd)
jar=$root/cli/target/slotgate-cli.jar
archive=${jar%.jar}.jsa
rm -f "$archive"

scratch=$(mktemp -d) || exit 0
trap 'rm -rf "$scratch" "$archive.new"' EXIT
mkdir "$scratch/work" && cd "$scratch/work" || exit 0
export SLOTGATE_HOME="$scratch/home"

# The step's own outcome does not matter: a host that cannot sandbox loads much the same classes.
list_classes() {
    timeout 120 "$java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList="$scratch/$1.classes" \
        -jar "$jar" run -- true </dev/null >>"$scratch/log" 2>&1
}

list_classes personal
if [ -n "${2-}" ]; then
    # The instance ends when its input does.
    {
        tries=0
        until [ -f "$SLOTGATE_HOME/console.url" ] || [ $((tries += 1)) -gt 60 ]; do sleep 1; done
        list_classes instance
    } | "$java" -XX:TieredStopAtLevel=1 -Dslotgate.script="$root/slotgate" -jar "$2" up --lifeline --port 0 --http-port 0 >>"$scratch/log" 2>&1
fi

# A class's number is valid only in its own list.
sed 's/ id: .*//' "$scratch"/*.classes | awk '!seen[$0]++' >"$scratch/all"
if "$java" -Xshare:dump -XX:SharedClassListFile="$scratch/all" -XX:SharedArchiveFile="$archive.new" -cp "$jar" \
    >>"$scratch/log" 2>&1; then
    mv -f "$archive.new" "$archive"
else
    echo "slotgate will start more slowly, as its classes could not be archived: $(tail -n 1 "$scratch/log")" >&2
fi

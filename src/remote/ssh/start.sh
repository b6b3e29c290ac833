# shellcheck shell=sh
# Read from stdin by the host's sh: finds the matching accelrun, or asks for it, and becomes it.
# It is all one function, so that sh has read to the end before anything else is sent.
start() {
    version=$1 size=$2 agent=$3
    folder=${ACCELRUN_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/accelrun}/bin-v1/$version-$size
    matches() { [ "$("$1" --version 2>/dev/null </dev/null)" = "accelrun $version" ]; }
    # A command over ssh often lacks this folder, where uv and pipx install.
    PATH=$PATH:$HOME/.local/bin
    for program in "$(command -v accelrun)" "$HOME/.local/bin/accelrun" "$HOME/.cargo/bin/accelrun" "$folder/accelrun"; do
        if matches "$program"; then exec "$program" ssh "$agent"; fi
    done
    draft=$folder/draft-$$
    mkdir -p "$folder" || exit 1
    trap 'rm -f "$draft"' EXIT
    trap 'exit 1' HUP INT TERM PIPE
    printf '\naccelrun: missing on %s\n' "$(uname -sm)"
    head -c "$size" >"$draft" && [ "$(wc -c <"$draft")" -eq "$size" ] && chmod 755 "$draft" || exit 1
    if ! matches "$draft"; then
        echo "the copy in $folder does not run as accelrun $version: $("$draft" --version 2>&1 </dev/null)" >&2
        exit 1
    fi
    mv -f "$draft" "$folder/accelrun" && exec "$folder/accelrun" ssh "$agent"
    exit 1
}

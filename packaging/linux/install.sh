#!/bin/sh
# Gives this user the menu entry, file associations and `kinecoach` command for the app in this folder.
# `install.sh --remove` takes them away again. Neither touches anyone's records.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
command=$HOME/.local/bin/kinecoach

if [ "${1:-}" = --remove ]; then
    (cd "$here/share" && find . -type f) | while read -r file; do rm -f "$share/$file"; done
    rm -f "$command"
    echo "Removed. You can now delete $here."
else
    mkdir -p "$share" "$(dirname "$command")"
    cp -R "$here/share/." "$share"
    ln -sf "$here/kinecoach" "$command"
    # ~/.local/bin may not be on the desktop's path.
    { grep -v '^Exec=' "$here/share/applications/kinecoach.desktop"; printf 'Exec="%s" %%f\n' "$command"; } \
        > "$share/applications/kinecoach.desktop"
    echo "Kinecoach is in your menu. Leave $here where it is."
fi
# A system without these has no desktop to tell.
update-mime-database "$share/mime" 2>/dev/null || true
update-desktop-database "$share/applications" 2>/dev/null || true

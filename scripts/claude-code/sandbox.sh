#!/usr/bin/env bash
# Runs a command where Claude Code can reach nothing of yours: no network, an empty environment, and BOX as its home.
# Usage: sandbox.sh BOX COMMAND...    BOX/script.json drives the stand-in model. Needs Linux and bubblewrap.
set -euo pipefail
box=$(realpath "$1")
shift
home=/home/user

system=(--ro-bind /usr /usr --proc /proc --dev /dev --tmpfs /tmp)
for folder in /bin /lib /lib64; do system+=(--ro-bind-try "$folder" "$folder"); done
ours=(--ro-bind "$(node -p process.execPath)" /opt/bin/node --ro-bind "$(dirname "$(realpath "$0")")/api.js" /opt/api.mjs)

exec bwrap --unshare-all --die-with-parent --clearenv "${system[@]}" "${ours[@]}" --bind "$box" $home --chdir $home/project \
  /usr/bin/env HOME=$home PATH=/opt/bin:$home/client:$home/node_modules/.bin:/usr/bin SHELL=/bin/bash LANG=C.UTF-8 \
  TERM=xterm-256color ANTHROPIC_API_KEY=none CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 \
  node /opt/api.mjs $home/script.json "$@"

# Written by `carryover init`. Says why Carryover's hook could not run as a session started:
# every time to someone who has set it up here, and once to a teammate who has not.
say() { printf '{"systemMessage":"%s"}\n' "$1"; }

git=$(git rev-parse --git-common-dir)
if [ -f "$git/carryover/marker.json" ] || [ -f .memory/.local/marker.json ]; then
  if command -v node >/dev/null; then
    say 'Carryover is recording nothing: its program is missing or damaged. Run `carryover init` to put it back.'
  else
    say 'Carryover is recording nothing: there is no Node on the PATH. Start the agent where `node -v` works.'
  fi
elif [ -d "$git" ] && [ ! -e "$git/carryover/hinted" ] && mkdir -p "$git/carryover" && : >"$git/carryover/hinted"; then
  say 'This project uses Carryover for session memory. You are not being recorded; to join, install it and run `carryover init`.'
fi

# Sourced by the other scripts. It sets $checkout and $python, and offers `install LOCK_FILE`.
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=$checkout/.venv/bin/python
case $OSTYPE in msys* | cygwin*) python=$checkout/.venv/Scripts/python ;; esac

find_python() {
  for candidate in ${PYTHON:-} python3 python python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "fileagent needs Python 3.11 or newer. Install it, or set PYTHON to its path." >&2
  return 2
}

# Installs the pinned versions into .venv, once for each state of the lock file.
install() {
  local lock=$checkout/scripts/locks/$1 stamp=$checkout/.venv/installed-$1 base
  if [ "$(cat "$stamp" 2>/dev/null)" = "$checkout $(cksum <"$lock")" ]; then return; fi
  echo "Installing into $checkout/.venv (once)" >&2
  if ! "$python" -m pip --version >/dev/null 2>&1; then
    base=$(find_python) || exit 2
    "$base" -m venv "$checkout/.venv" >&2
  fi
  "$python" -m pip install --quiet --disable-pip-version-check --no-deps -r "$lock" >&2
  "$python" -m pip install --quiet --disable-pip-version-check --no-deps -e "$checkout" >&2
  "$python" -m compileall -q "$checkout/fileagent" >&2 # pip does this only for a copied install
  echo "$checkout $(cksum <"$lock")" >"$stamp"
}

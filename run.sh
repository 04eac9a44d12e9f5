#!/usr/bin/env bash
# ./run.sh [ARGS]   set up if needed, then run `terrarium ARGS`
# ./run.sh test     set up, then run every check; further arguments go to pytest
# ./run.sh quick    a subset of the tests that takes under a minute
# ./run.sh setup    only set up for the checks
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$root/.venv

find_python() {
  local name
  for name in ${PYTHON:+"$PYTHON"} python3 python3.13 python3.12 python3.11 python; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "Terrarium needs Python 3.11 or newer: https://www.python.org/downloads/" >&2
  return 1
}

# Installs again only when pyproject.toml has changed or the folder has moved.
install() {
  local extras=$1 python stamp
  stamp="$root $(cksum <"$root/pyproject.toml")"
  if [[ -x $venv/bin/python && $(cat "$venv/installed$extras" 2>/dev/null) == "$stamp" ]]; then
    return
  fi
  echo "Setting up in $venv; this takes a minute, once." >&2
  if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
    python=$(find_python)
    if ! "$python" -m venv --clear "$venv" >&2; then
      echo "Could not make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv" >&2
      return 1
    fi
  fi
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile --editable "$root$extras" >&2
  "$venv/bin/python" -m compileall -qq -j 0 "$venv/lib" || true # on every core, as pip does not; some files are not meant to compile
  echo "$stamp" | tee "$venv/installed" >"$venv/installed$extras"
}

check() {
  cd "$root"
  install '[dev]'
  local failed=0 skipped=
  step() {
    echo "== $*"
    "$@" || failed=1
  }
  export PATH=$venv/bin:$root/node_modules/.bin:$PATH
  python -m compileall -q server || failed=1 # the tests start hundreds of processes, which may not write bytecode
  # This compiles the kernels while the linters run, and once instead of in every test worker.
  python -m terrarium run --ticks 1 --threads 2 >/dev/null &
  local compiling=$!
  step python -m ruff check .
  step python -m ruff format --check .
  step python -m mypy server
  step python -m mypy --platform win32 --cache-dir .mypy_cache/windows server # what Windows lacks
  # These two cannot follow an editable install that renames a folder, so they get a link to it.
  mkdir -p "$venv/typed" && ln -sfn "$root/server" "$venv/typed/terrarium"
  MYPYPATH=$venv/typed step python -m mypy --cache-dir .mypy_cache/examples --follow-imports silent examples
  PYTHONPATH=$venv/typed step lint-imports --no-cache --no-logo
  if command -v npm >/dev/null; then
    if ! cmp -s package.json node_modules/.installed; then
      npm install --no-audit --no-fund --loglevel=error
      cp package.json node_modules/.installed
    fi
    step biome ci --error-on-warnings
    step tsc --checkJs
  else
    skipped="Skipped the JavaScript linter and type check: they need Node 20 or newer, from https://nodejs.org/"
    [[ -z ${CI:-} ]] || failed=1
  fi
  wait "$compiling" || failed=1
  # Twice as many workers as a small machine has cores, since many tests wait for a server or a page.
  # All are as nice as can be, or the game's workers, which give way to other programs, would starve.
  step nice -n 19 python -m pytest --numprocesses 4 --dist loadfile "$@"
  [[ -z $skipped ]] || echo "$skipped" >&2
  [[ $failed == 0 ]] || echo "Some checks failed; see above." >&2
  return $failed
}

if [[ ${1:-} == test ]]; then
  shift
  check "$@"
elif [[ ${1:-} == quick ]]; then
  install '[dev]'
  cd "$root"
  exec "$venv/bin/python" -m pytest --quiet tests/sim/test_{tick,reef,breeding,commands}.py tests/test_{promises,layout,names}.py "${@:2}"
elif [[ ${1:-} == setup ]]; then
  install '[dev]'
else
  install ''
  exec "$venv/bin/python" -P -m terrarium "$@"
fi

# Sourced by scripts/run and scripts/test, from the checkout's root. Installs only what is missing.

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

TOOLS="$PWD/.tools"
PATH="$PATH:$TOOLS/bin:/usr/sbin"

find_python() {
    local name
    for name in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    fail "Tailrace needs Python 3.11 or later. Install it, or name it: PYTHON=/path/to/python"
}

# ensure_environment [EXTRA]: makes .venv, and installs again when the requirements have changed.
ensure_environment() {
    local extra="${1:-}" python wanted
    local stamp=".venv/installed${extra:+-$extra}"
    if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
        python="$(find_python)"
        "$python" -c 'import ensurepip' 2>/dev/null || install_package python3-venv python python
        "$python" -m venv --clear .venv
    fi
    wanted="$({ pwd; cat pyproject.toml constraints.txt; } | cksum)"
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        say "Installing Python packages into .venv"
        .venv/bin/python -m pip install --quiet --disable-pip-version-check \
            --constraint constraints.txt --editable ".${extra:+[$extra]}"
        echo "$wanted" >"$stamp"
    fi
}

# Shows a command that changes the machine, and on a terminal asks before running it.
run_with_consent() {
    local answer
    if [ -t 0 ]; then
        read -r -p "Run \`$*\`? [Y/n] " answer
        case "$answer" in [nN]*) fail "Install it yourself, then run this again." ;; esac
    else
        say "Running: $*"
    fi
    "$@" >&2
}

# install_package APT_NAME BREW_NAME CONDA_NAME
install_package() {
    local as_root="" conda action=create
    [ "$(id -u)" = 0 ] || as_root=sudo
    conda="$(command -v micromamba || command -v conda || true)"
    if has apt-get && { [ -z "$as_root" ] || has sudo; }; then
        run_with_consent $as_root sh -c \
            "apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qq -y $1"
    elif has brew; then
        run_with_consent brew install "$2"
    elif [ -n "$conda" ]; then
        [ ! -d "$TOOLS/conda-meta" ] || action=install
        run_with_consent "$conda" "$action" -y -p "$TOOLS" -c conda-forge "$3"
    else
        fail "Install $1 with your package manager, then run this again."
    fi
}

# ensure_program PROGRAM APT_NAME BREW_NAME CONDA_NAME
ensure_program() {
    has "$1" || install_package "$2" "$3" "$4"
}

postgres_folder() {
    .venv/bin/python -c 'from app.store.embedded import programs; print(programs.find_programs())'
}

ensure_postgres() {
    postgres_folder >/dev/null 2>&1 || install_package postgresql postgresql@17 postgresql
}

# Python 3.13 with the project, for the tests that must hold on every supported Python.
ensure_newest_python() {
    local conda wanted stamp="$TOOLS-python/installed"
    if [ ! -x "$TOOLS-python/bin/python3.13" ]; then
        conda="$(command -v micromamba || command -v conda)" ||
            fail "The slow suites need Python 3.13 from conda-forge: install micromamba."
        run_with_consent "$conda" create -y -p "$TOOLS-python" -c conda-forge python=3.13 pip
    fi
    wanted="$({ pwd; cat pyproject.toml constraints.txt; } | cksum)"
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        "$TOOLS-python/bin/python3.13" -m pip install --quiet --disable-pip-version-check \
            --constraint constraints.txt --editable . \
            hypothesis psutil pytest pytest-asyncio pytest-timeout
        echo "$wanted" >"$stamp"
    fi
}

# A second major version, for the test of pg_upgrade.
ensure_other_postgres() {
    local conda major
    [ ! -x "$TOOLS-postgres/bin/pg_upgrade" ] || return 0
    conda="$(command -v micromamba || command -v conda)" ||
        fail "The slow suites need a second PostgreSQL from conda-forge: install micromamba."
    major=17
    case "$("$(postgres_folder)/postgres" --version)" in *") 17"*) major=16 ;; esac
    run_with_consent "$conda" create -y -p "$TOOLS-postgres" -c conda-forge "postgresql=$major"
}

# ensure_node_packages FOLDER: installs what its package.json pins, and again when that has changed.
ensure_node_packages() {
    local stamp="$1/node_modules/.installed" wanted
    ensure_program node nodejs node nodejs
    ensure_program npm npm node nodejs
    wanted="$(cksum <"$1/package.json")"
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        say "Installing npm packages into $1"
        (cd "$1" && npm install --no-package-lock --no-audit --no-fund --loglevel error >&2)
        echo "$wanted" >"$stamp"
    fi
}

# Temporal's development server, to compare with.
ensure_temporal() {
    local conda
    [ ! -x "$TOOLS/temporal/bin/temporal" ] || return 0
    conda="$(command -v micromamba || command -v conda)" &&
        run_with_consent "$conda" create -y -p "$TOOLS/temporal" -c conda-forge temporalio-cli
}

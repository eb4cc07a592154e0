#!/bin/sh
# Runs every linter and type checker, and fails if any objects. `make lint` installs Debian's and builds first.
set -u
cd "$(dirname "$0")/.."

tools=$PWD/build/lint
PATH=$PATH:$tools/bin:$PWD/node_modules/.bin
failed=0

check() {
  echo "lint: $1"
  "$@" || failed=1
}

sources() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

command -v npm >/dev/null || tools/install.sh node || exit
npm ls >/dev/null 2>&1 || npm install --silent --no-package-lock || exit
if ! command -v lua-language-server >/dev/null; then
  command -v micromamba >/dev/null || {
    echo "lint needs lua-language-server, or micromamba to install it" >&2
    exit 1
  }
  micromamba create --quiet --yes --prefix "$tools" --channel conda-forge lua-language-server=3.17.1 || exit
fi

# The analyzer's own budget of paths for each function takes five times as long.
tidy() {
  sources '*.c' | xargs -P "$(nproc)" -n 4 clang-tidy --quiet -p build --extra-arg=-I"$PWD/runtime/library" \
    $(printf ' --extra-arg=%s' -Xclang -analyzer-config -Xclang max-nodes=20000) 2>&1 | grep -v ' generated\.$'
  [ $? = 1 ]
}

lua_types() {
  lua-language-server --check=. --checklevel=Warning --configpath="$PWD/.luarc.json" --logpath="$PWD/build/luals" \
    >build/luals.txt 2>&1 && return
  tr '\r' '\n' <build/luals.txt | grep -v '^ *\(>\|=\|$\)'
  return 1
}

# It is slow and uses one core, so it runs beside the others.
lua_types &
typing=$!

check clang-format --dry-run --Werror $(sources '*.c' '*.h')
check luacheck --quiet $(sources '*.lua')
check stylua --check $(sources '*.lua')
check black --quiet --check --diff $(sources '*.py')
check flake8 $(sources '*.py')
check tsc --allowJs --checkJs --noEmit --strict --target es2020 --lib es2020,dom,dom.iterable $(sources 'templates/*.js' ':!templates/engines')
check tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --module nodenext --types node $(sources 'templates/engines/*.js')
check tsc --project runtime/explorer/page
check prettier --log-level warn --check $(sources 'runtime/explorer/page/*.js' 'runtime/explorer/page/*.jsx' 'runtime/explorer/page/*.css')
check tidy
echo "lint: lua-language-server"
wait $typing || failed=1
exit $failed

#!/usr/bin/env bash
# Installs the missing programs, then runs every check and test. Arguments go to Maven.
# A test whose program is missing is skipped by name; with CI=true that is a failure.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PATH:$PWD/.tools/bin

if ! scripts/setup.sh; then
  [ "${CI:-}" != true ] || exit 1
  echo "test: the tests that need a missing program will be skipped" >&2
fi

if command -v shellcheck >/dev/null; then
  find .ci scripts peers docs dist runner -name target -prune -o -type f \
    \( -name '*.sh' -o -name run -o -name loopmark \) -exec shellcheck {} +
fi

maven=(mvn --batch-mode --no-transfer-progress --threads 2 --fail-at-end)

# Linters, unit tests, the jars and the archive.
"${maven[@]}" "$@" package

# The tests that start programs come second, because one module's tests start other modules' jars. `compile` builds
# nothing here: it is what lets Maven find the modules' classes without installing them.
"${maven[@]}" "$@" -Dquick -Dmaven.main.skip -Dmaven.resources.skip compile failsafe:integration-test failsafe:verify

# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# Unpacks Debian packages of any architecture into the cache, without root and without
# touching the host's package state. For scripts that run with "set -eu".

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/pufcash

# cached NAME COMMAND...: runs "COMMAND... $CACHE/NAME" unless it has succeeded before.
# Concurrent callers wait for the first.
cached() (
	directory=$CACHE/$1
	shift
	[ ! -e "$directory/.complete" ] || exit 0
	mkdir -p "${directory%/*}"
	exec 9>"$directory.lock"
	flock 9
	[ ! -e "$directory/.complete" ] || exit 0
	rm -rf "$directory"
	mkdir "$directory"
	"$@" "$directory"
	touch "$directory/.complete"
)

# private_apt ARCH apt-get|apt-cache ARGUMENT...
private_apt() (
	state=$CACHE/apt/$1
	architecture=$1
	program=$2
	shift 2
	"$program" -o "Dir::State=$state" -o "Dir::State::status=$state/status" \
		-o "Dir::Cache=$state" -o Dir::Cache::pkgcache=packages.bin \
		-o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
		-o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3 \
		-o Acquire::GzipIndexes=false -o Debug::NoLocking=true "$@"
)

fetch_package_index() {
	mkdir -p "$2/lists/partial" "$2/archives/partial"
	: >"$2/status"
	private_apt "$1" apt-get -qq update
}

# Mirrors drop superseded packages, so an index older than a day is fetched again.
need_package_index() {
	find "$CACHE/apt/$1/.complete" -mtime +0 -delete 2>/dev/null || true
	cached "apt/$1" fetch_package_index "$1"
}

# need_package ARCH PACKAGE
need_package() {
	need_package_index "$1" >&2
	! private_apt "$1" apt-cache show "$2" >/dev/null 2>&1 || return 0
	rm -f "$CACHE/apt/$1/.complete"
	echo "apt knows no $2. Its sources need both bookworm and bookworm-security." >&2
	return 1
}

# dependency_of ARCH PACKAGE PATTERN: the direct dependency whose name matches.
dependency_of() {
	need_package "$1" "$2" || return
	private_apt "$1" apt-cache depends "$2" | awk '/Depends: / { print $2 }' | grep -m 1 "$3"
}

# with_dependencies ARCH PACKAGE...: the packages and all that they need.
with_dependencies() (
	need_package_index "$1" >&2
	architecture=$1
	shift
	plan=$(private_apt "$architecture" apt-get -s --no-install-recommends install "$@")
	echo "$plan" | awk '$1 == "Inst" { print $2 }'
)

# download_packages ARCH DIRECTORY PACKAGE...
download_packages() (
	need_package_index "$1"
	architecture=$1
	mkdir -p "$2"
	cd "$2" || exit
	shift 2
	private_apt "$architecture" apt-get -qq download "$@"
)

# unpack_packages ARCH DIRECTORY PACKAGE...
unpack_packages() (
	architecture=$1
	root=$2
	shift 2
	download_packages "$architecture" "$root/.packages" "$@"
	find "$root/.packages" -name '*.deb' -print0 |
		xargs -0 -P "$(nproc)" -I PACKAGE dpkg-deb -x PACKAGE "$root"
	rm -r "$root/.packages"
)

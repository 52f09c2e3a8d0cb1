# shellcheck shell=sh
# Shared by the scripts that take a fresh Debian to a built edgewise. They set $top first.
: "${top:?}"

build_packages="gcc libc6-dev make autoconf automake pkg-config libglib2.0-dev libsigrok-dev
	libftdi1-dev libusb-1.0-0-dev libisal-dev zlib1g-dev libzip-dev libjson-c-dev liblz4-dev
	libsigrokdecode-dev python3-dev sigrok-cli"
# shellcheck disable=SC2034
test_packages="$build_packages g++ libsigrokcxx-dev libglibmm-2.4-dev libumockdev-dev umockdev python3 gtkwave iverilog
	pulseview dbus-daemon xvfb xauth xdotool libqt5svg5 fonts-dejavu-core
	binutils desktop-file-utils libglib2.0-bin shared-mime-info strace time jq tshark"

is_installed() {
	dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Takes a list of Debian packages as one word.
install_missing() {
	if ! command -v apt-get >/dev/null; then
		echo "This is not Debian, so nothing is installed. These or their like are needed: $1"
		return
	fi
	missing=
	for package in $1; do
		is_installed "$package" || missing="$missing $package"
	done
	[ -n "$missing" ] || return 0
	as_root=
	[ "$(id -u)" = 0 ] || as_root=sudo
	echo "Installing${as_root:+ through sudo}:$missing"
	# One unreachable source is no reason to stop; a package that is not found is, below.
	$as_root apt-get -qq update || true
	# shellcheck disable=SC2086
	$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends \
		$missing >/dev/null
}

# build_in NAME [CONFIGURE-ARGUMENT...] builds in build/NAME, and sets $build to that folder.
build_in() {
	build=$top/build/$1
	shift
	echo "Building in $build"
	[ -x "$top/configure" ] || "$top/autogen.sh"
	mkdir -p "$build"
	(cd "$build" && "$top/configure" --quiet "$@")
	# make does not notice new flags.
	if [ "$(cat "$build/configured" 2>/dev/null)" != "with $*" ]; then
		make -s -C "$build" clean >/dev/null
		echo "with $*" >"$build/configured"
	fi
	make -s -C "$build" -j"$(nproc)" >/dev/null
}

# check_in FOLDER [MAKE-ARGUMENT...] runs the tests, and ends with their counts.
check_in() {
	folder=$1
	shift
	status=0
	rm -f "$folder/test-suite.log"
	make -s -C "$folder" -j"$(nproc)" check "$@" >"$folder/check.log" 2>&1 || status=$?
	if [ ! -e "$folder/test-suite.log" ]; then
		cat "$folder/check.log"
		echo "0 passed, 1 failed"
		return 1
	fi
	[ "$status" = 0 ] || grep -v '^\(ok\|PASS\|# Start\|# End\)' "$folder/test-suite.log"
	grep '^SKIP' "$folder/check.log" || true
	awk '/^# PASS:/ { passed = $3 } /^# (FAIL|XPASS|ERROR):/ { failed += $3 }
		END { print passed " passed, " failed " failed" }' "$folder/check.log"
	return "$status"
}

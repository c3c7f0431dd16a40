# shellcheck shell=sh
# Functions for unpacking Debian packages into a folder without installing them.

# private_apt FOLDER ARCH [SOURCE]: later calls of apt-get and apt-cache keep their lists in FOLDER,
# serve ARCH, and take no package for installed. This needs no root and changes no system file.
# SOURCE is a line of sources.list, which takes the place of the machine's own sources.
private_apt() {
  mkdir -p "$1/lists/partial" "$1/cache/archives/partial"
  : >"$1/status"
  cat >"$1/apt.conf" <<CONF
APT::Architecture "$2";
APT::Architectures { "$2"; };
APT::Sandbox::User "$(id -un)";
Dir::State::Lists "$1/lists";
Dir::State::status "$1/status";
Dir::Cache "$1/cache";
CONF
  if [ -n "${3-}" ]; then
    mkdir -p "$1/sources.list.d"
    echo "$3" >"$1/sources.list"
    cat >>"$1/apt.conf" <<CONF
Dir::Etc::SourceList "$1/sources.list";
Dir::Etc::SourceParts "$1/sources.list.d";
CONF
  fi
  export APT_CONFIG="$1/apt.conf"
  apt_folder=$1
  apt-get -qq update
}

# first_dependency PACKAGE: the real package behind a name such as linux-image-amd64.
first_dependency() {
  apt-cache depends "$1" | awk '$1 == "Depends:" { print $2; exit }'
}

# unpack FOLDER PACKAGE...: the packages alone.
unpack() {
  into=$1
  shift
  (cd "$apt_folder/cache/archives" && apt-get -qq download "$@")
  unpack_downloads "$into"
}

# unpack_with_dependencies FOLDER PACKAGE...
unpack_with_dependencies() {
  into=$1
  shift
  apt-get -qq -y --no-install-recommends --download-only install "$@"
  unpack_downloads "$into"
}

unpack_downloads() {
  mkdir -p "$1"
  for deb in "$apt_folder"/cache/archives/*.deb; do
    dpkg-deb -x "$deb" "$1"
    rm "$deb"
  done
}

# keep_kernel UNPACKED KIT MODULE...: copies the kernel image, and the modules with those they
# need, to where a test guest expects them.
keep_kernel() {
  unpacked=$1 kit=$2
  shift 2
  release=$(ls "$unpacked/lib/modules")
  /sbin/depmod -b "$unpacked" "$release"
  modules=$kit/root/lib/modules/$release
  mkdir -p "$modules"
  cp "$unpacked/boot/vmlinuz-$release" "$kit/vmlinuz"
  cp "$unpacked/lib/modules/$release"/modules.builtin* "$modules"
  : >"$modules/modules.order"
  /sbin/modprobe -C /dev/null -d "$unpacked" -S "$release" --show-depends -a "$@" |
    awk '$1 == "insmod" { print $2 }' | sort -u | xargs cp -t "$modules"
  find "$modules" -name '*.xz' -exec xz -d {} +
  /sbin/depmod -b "$kit/root" "$release"
}

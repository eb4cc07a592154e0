#!/bin/sh
# Makes BUILD/weft_VERSION_ARCHITECTURE.deb from what Meson installs: deb.sh BUILD
set -eu
umask 022
source=$(cd "$(dirname "$0")/../.." && pwd)
cd "$1"

root=$PWD/debian/weft
manual=$root/usr/share/doc/weft
rm -rf debian
ninja
meson install --quiet --no-rebuild --strip --destdir "$root"
version=$(./weft --version | cut -d' ' -f2)

# The packages of the archives that NOTICE lists.
bundled=$(for archive in $(grep -o 'lib[^ ]*\.a\b' "$source/NOTICE"); do
  dpkg-query --search "$(realpath "$(cc -print-file-name="$archive")")" | cut -d: -f1
done | sort -u)
{
  cat "$manual/LICENSE" && echo && cat "$manual/NOTICE"
  for package in $bundled; do
    printf '\n==== %s ====\n\n' "$package" && cat "/usr/share/doc/$package/copyright"
  done
  for licence in runtime/explorer/page/node_modules/*/LICENSE runtime/explorer/page/node_modules/@*/*/LICENSE; do
    package=${licence#*node_modules/}
    [ ! -f "$licence" ] || { printf '\n==== %s ====\n\n' "${package%/*}" && cat "$licence"; }
  done
} >"$manual/copyright"
rm "$manual/LICENSE" "$manual/NOTICE"
gzip -9n "$root"/usr/share/man/man1/*

mkdir "$root/DEBIAN"
cp "$source/tools/packaging/control" debian/control
printf 'weft (%s) unstable; urgency=medium\n\n  * Weft %s.\n\n -- The Weft project <>  %s\n' \
  "$version" "$version" "$(date -R ${SOURCE_DATE_EPOCH:+-d "@$SOURCE_DATE_EPOCH"})" >debian/changelog
gzip -9n <debian/changelog >"$manual/changelog.gz"
echo "libweft ${version%%.*} weft (>= $version)" >"$root/DEBIAN/shlibs"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)

find "$root/usr" -type f -perm -u+x ! -path '*/share/*' -print0 | xargs -0 dpkg-shlibdeps --warnings=0
# shellcheck disable=SC2086
built_using=$(dpkg-query --show --showformat '${source:Package} (= ${source:Version}), ' $bundled)
find "$root/usr/lib" -type f -exec chmod 644 {} +
dpkg-gencontrol -P"$root" -Vbundled="${built_using%, }"
dpkg-deb --root-owner-group --build "$root" "$PWD"

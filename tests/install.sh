#!/usr/bin/env bash
# Installs the release tarball and a fresh clone outside the checkout, and uses each as a newcomer would.
# Usage: install.sh TARBALL
set -euo pipefail
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/tarball"
tar -xzf "$1" -C "$work/tarball" --strip-components=1
git clone --quiet "$checkout" "$work/clone"

is_folded() { awk '{ print } $4 < 25 { folded = 1 } END { exit !folded }'; }

for source in tarball clone; do
    prefix=$work/$source-prefix
    make -s -j"$(nproc)" -C "$work/$source" install CFLAGS=-Og PATHS=portable PREFIX="$prefix" DESTDIR="$work/stage" >/dev/null
    mv "$work/stage$prefix" "$prefix"
    mkdir "$work/$source-home"
    cd "$work/$source-home"
    PATH=$prefix/bin:$PATH sh -c 'clothsim init && clothsim run scene.json --frames 8 --strict 2>&1 | tail -n 1'
    test -s out/scene/png/frame_0008.png
done

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
declared=$(grep -oP '\bcs_\w+(?=\()' "$prefix/include/clothsim.h" | sort -u)
for library in "-D $prefix/lib/libclothsim.so" "-g $prefix/lib/libclothsim.a"; do
    # shellcheck disable=SC2086 # a flag and a file
    diff <(echo "$declared") <(nm --defined-only $library | awk 'NF == 3 { print $3 }' | sort)
done
read -ra flags < <(pkg-config --cflags --libs clothsim)
cc -std=c11 -Wall -Wextra -Werror "$checkout/tools/fold_towel.c" "${flags[@]}" -lm -o shared
./shared | is_folded
read -ra flags < <(pkg-config --static --cflags --libs clothsim)
cc "$checkout/tools/fold_towel.c" "${flags[@]/#-lclothsim/-l:libclothsim.a}" -o static
LD_LIBRARY_PATH='' ./static | is_folded
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$prefix/share/clothsim "${PYTHON:-/usr/bin/python3}" - <"$checkout/tools/fold_towel.py" | is_folded

grep -q 'checkpoint' "$prefix/share/man/man1/clothsim.1"
# shellcheck disable=SC1091 # it has just been made
source "$prefix/share/bash-completion/completions/clothsim"
COMP_WORDS=(clothsim run scene.json --res) COMP_CWORD=3
_clothsim
test "${COMPREPLY[*]}" = --resume

make -s -C "$work/clone" uninstall PREFIX="$prefix"
test -z "$(find "$prefix" ! -type d)"
echo "Installed, used and uninstalled."

#!/usr/bin/env bash
# Varies one factor at a time, and requires the same bytes. Usage: determinism.sh BUILD [full]
# Each factor runs the miniatures, which cover every kernel and format, and is compared with the plain build.
# It also takes over that build's checkpoints halfway. The quick factors run every golden; with `full`, all do.
set -euo pipefail
build=$1
is_full=${2:-}
work=$build/determinism
rm -rf "$work/runs"

compile() {
    make --no-print-directory -j"$(nproc)" BUILD="$work/$1" "${@:2}" "$work/$1/clothsim" >/dev/null
}

# Installing arm64 libraries would upgrade the host's libc, so they are only unpacked, from private lists.
fetch_arm64_libraries() {
    local apt=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Dir::State="$1/apt" -o Dir::State::Lists="$1/apt/lists" -o Dir::State::status=/dev/null
        -o Dir::Cache="$1/apt")
    mkdir -p "$1/apt/lists/partial"
    apt-get "${apt[@]}" update
    (cd "$1/apt" && apt-get "${apt[@]}" download libcjson1 libcjson-dev zlib1g zlib1g-dev \
        '?name(^libminizip1)' libminizip-dev '?name(^libpng16-16)' libpng-dev libxxhash0 libxxhash-dev)
    for package in "$1"/apt/*.deb; do
        dpkg-deb --extract "$package" "$1"
    done
    touch "$1/complete"
}

# factor NAME quick|slow "FLAGS" COMMAND...
factor() {
    local name=$1 speed=$2 flags run half said
    read -ra flags <<<"$3"
    shift 3
    SECONDS=0
    for scene in tests/miniatures/*.json; do
        run=$work/runs/$name/$(basename "$scene" .json)
        half=$work/runs/half/$(basename "$scene" .json)
        "$@" run "$scene" -o "$run" --quiet "${flags[@]}"
        cp -r "$half" "$run-resumed"
        "$@" run "$scene" -o "$run-resumed" --resume --quiet "${flags[@]}"
        for result in "$run" "$run-resumed"; do
            said=$("$build/clothsim" diff "${half/runs\/half/runs/plain}" "$result") || { echo "$name: $said" && exit 1; }
        done
    done
    if [ "$speed" = quick ] || [ -n "$is_full" ]; then
        "$@" test scenes/small -o "$work/runs/$name/goldens" --quiet "${flags[@]}"
    fi
    printf '%-12s %s %4d s\n' "$name" "$(tail -qn1 "$work/runs/$name"/*/metrics.csv | cksum)" "$SECONDS"
}

for scene in tests/miniatures/*.json; do
    frames=$(grep -oP '"frames": \K[0-9]+' "$scene")
    "$build/clothsim" run "$scene" -o "$work/runs/half/$(basename "$scene" .json)" --frames $((frames / 2)) --quiet
done
factor plain quick "" "$build/clothsim"
for path in $("$build/clothsim" --version | sed -n 's/^SIMD paths://p'); do
    factor "$path" quick "--simd $path" "$build/clothsim"
done
for threads in 1 2 7; do
    factor "threads-$threads" quick "--threads $threads" "$build/clothsim"
done

factor opencl quick "--backend opencl" "$build/clothsim"

compile clang CC=clang CFLAGS=-O2
factor clang quick "" "$work/clang/clothsim"
compile O0 CFLAGS=-O0 PATHS=portable
factor O0 slow "" "$work/O0/clothsim"
compile O3 CFLAGS="-O3 -march=native"
factor O3 quick "" "$work/O3/clothsim"
compile tsan CC=clang CFLAGS="-O1 -g1 -fsanitize=thread" PATHS=portable
factor tsan slow "--threads 3" setarch -R "$work/tsan/clothsim" # it cannot map its shadow under wide ASLR

root=$(realpath -m "$work/arm64")
[ -e "$root/complete" ] || fetch_arm64_libraries "$root"
libraries=$root/usr/lib/aarch64-linux-gnu:$root/lib/aarch64-linux-gnu
PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=${libraries%:*}/pkgconfig \
    compile aarch64 CC=aarch64-linux-gnu-gcc CFLAGS=-O2 LDFLAGS="-Wl,-rpath-link,$libraries"
factor aarch64 slow "" qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$libraries" "$work/aarch64/clothsim"
echo "One hash."

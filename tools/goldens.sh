#!/bin/sh
# Usage: goldens.sh compare|record BUILD_FOLDER
# Runs every scene in scenes/small, and compares the result with golden/<stem> or records it there.
set -eu

action=$1
clothsim=$2/clothsim
results=$2/goldens
failures=0

for scene in scenes/small/*.json; do
    stem=$(basename "$scene" .json)
    if [ "$action" = record ]; then
        "$clothsim" run "$scene" -o "golden/$stem" --quiet
        rm "golden/$stem/timing.csv"
        continue
    fi
    printf 'golden %s: ' "$stem"
    if ! "$clothsim" run "$scene" -o "$results/$stem" --quiet || ! "$clothsim" diff "golden/$stem" "$results/$stem"; then
        failures=$((failures + 1))
    fi
done

if [ "$failures" -gt 0 ]; then
    echo "$failures goldens differ. If that is on purpose, raise CS_SOLVER_VERSION and run \"make goldens\"." >&2
    exit 1
fi

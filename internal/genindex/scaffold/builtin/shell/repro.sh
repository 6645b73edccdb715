# {{TITLE}}
set -eu
if (set -o pipefail) 2>/dev/null; then set -o pipefail; fi # an older shell lacks it

# Sets the result that it got, the one that the bug gives, and the right one. Such as:
#
#   result=$(printf '%.2f' 1.005) wrong=1.00 right=1.01
#
# Any other result is no verdict, and so is a failure that stops the script.
reproduce() {
  TODO: replace this line with the reproduction
}

reproduce
printf 'result: %s\n' "$result"
if [ "$wrong" = "$right" ]; then
  echo "the wrong result and the right one must differ" >&2
elif [ "$result" = "$wrong" ]; then
  echo "verdict=reproduced" >&2
  exit 0
elif [ "$result" = "$right" ]; then
  echo "verdict=unreproduced" >&2
  exit 1
else
  printf '"%s" is neither the wrong result, "%s", nor the right one, "%s"\n' "$result" "$wrong" "$right" >&2
fi
exit 3

# {{TITLE}}
set -eu

# Sets the result that it has got, the wrong one that shows the bug, and the right one. For example:
#
#   result=$(printf '%.2f' 1.005) wrong=1.00 right=1.01
#
# Any other result, and any command that fails, is no verdict.
reproduce() {
  TODO: replace this line with the reproduction
}

reproduce
printf 'result: %s\n' "$result"
if [ "$wrong" = "$right" ]; then
  echo "reproduce must set a wrong and a right result that differ" >&2
elif [ "$result" = "$wrong" ]; then
  echo "verdict=reproduced" >&2
  exit 0
elif [ "$result" = "$right" ]; then
  echo "verdict=unreproduced" >&2
  exit 1
else
  echo "that is neither the wrong result nor the right one" >&2
fi
exit 3

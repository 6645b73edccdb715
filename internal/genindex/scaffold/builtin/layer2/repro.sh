# {{TITLE}}
#
# End with one of these two. Any other end is no verdict.
reproduced() { echo "verdict=reproduced" >&2; exit 0; }
unreproduced() { echo "verdict=unreproduced" >&2; exit 1; }

TODO: replace this line with the reproduction

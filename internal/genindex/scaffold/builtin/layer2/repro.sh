# {{TITLE}}
#
# Exits 0 if the bug reproduces, and 1 if it is fixed. Anything else is no verdict,
# as the line below is: there is no such command.
TODO: replace this line with the reproduction

# Exits 0 if the bug reproduces, and 1 if it is fixed.
sum=$(($(echo 1,5 | tr -d ,) + 1))
echo "1,5 + 1 = $sum"
[ "$sum" = 16 ]

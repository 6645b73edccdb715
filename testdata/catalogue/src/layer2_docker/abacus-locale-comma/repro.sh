sum=$(($(echo 1,5 | tr -d ,) + 1))
echo "1,5 + 1 = $sum"
if [ "$sum" = 16 ]; then
  echo "verdict=reproduced" >&2
  exit 0
fi
echo "verdict=unreproduced" >&2
exit 1

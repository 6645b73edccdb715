# A real recipe replays the recording at trace.url. This one only acts it out:
# the reader sees the new low half of 2^32 beside the old high half.
seen=$(((0xFFFFFFFF >> 32 << 32) | (0x100000000 & 0xFFFFFFFF)))
echo "the reader saw $seen"
[ "$seen" = 0 ]
